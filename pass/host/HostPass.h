//===- HostPass.h - Connects host code to the runtime ---------------------===//

#ifndef WARPTALLY_HOST_HOSTPASS_H
#define WARPTALLY_HOST_HOSTPASS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// The attribute of each declaration that stands for a function of the runtime. Its value names
/// the library, unless that is the whole runtime.
constexpr llvm::StringLiteral RuntimeMark = "warptally-runtime";

/// How clang told cudart of one kernel: by a call or, under -fgpu-rdc, by an offloading entry.
struct Registration {
  llvm::Function *Stub;
  llvm::StringRef Symbol;
  llvm::Value *Record;
};

llvm::SmallVector<Registration> findRegistrations(llvm::Module &M);

constexpr llvm::StringLiteral StubPrefix = "__device_stub__";

inline bool isLaunchStub(const llvm::Function &F) {
  return F.getName().contains(StubPrefix);
}

/// Declares the function with the types of \p Args, and calls it.
llvm::CallInst *callRuntime(llvm::IRBuilder<> &B, llvm::StringRef Name, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args);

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
