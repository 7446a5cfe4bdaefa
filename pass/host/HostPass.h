//===- HostPass.h - Connects host code to the runtime ---------------------===//

#ifndef WARPTALLY_HOST_HOSTPASS_H
#define WARPTALLY_HOST_HOSTPASS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// The attribute of each declaration that stands for a function of the runtime.
constexpr llvm::StringLiteral RuntimeMark = "warptally-runtime";

/// Registers each kernel's twin with cudart and with the runtime. Returns whether \p M changed.
bool registerKernels(llvm::Module &M);
/// Hooks launches, allocations, frees and copies. Returns whether \p M changed.
bool hookCalls(llvm::Module &M);

/// The calls that instantiate a graph whose handle no code without hooks can get. Call it before
/// hooking.
llvm::SmallVector<llvm::CallBase *> findPrivateInstantiations(llvm::Module &M);

/// Registers and hooks in a host module, and leaves a device module alone.
class HostPass : public llvm::PassInfoMixin<HostPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace warptally

#endif
