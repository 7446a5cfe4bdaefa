//===- EarlyFreePass.h - Hints where a buffer is proved dead --------------===//

#ifndef WARPTALLY_EARLY_EARLYFREEPASS_H
#define WARPTALLY_EARLY_EARLYFREEPASS_H

#include "llvm/IR/PassManager.h"

namespace warptally {

/// Does nothing without -warptally-early-free. It must see the IR as clang emits it, before any
/// hook: in a device's module it records the kernels' facts, and in a host's it inserts the hints.
class EarlyFreePass : public llvm::PassInfoMixin<EarlyFreePass> {
public:
  explicit EarlyFreePass(bool HasCounters) : HasCounters(HasCounters) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) const;
  static bool isRequired() { return true; }

private:
  bool HasCounters;
};

} // namespace warptally

#endif
