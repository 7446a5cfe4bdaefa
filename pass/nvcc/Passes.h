//===- Passes.h - What `warptally cc` needs to stand in for nvcc ----------===//

#ifndef WARPTALLY_NVCC_PASSES_H
#define WARPTALLY_NVCC_PASSES_H

#include "llvm/IR/PassManager.h"

namespace warptally {

/// Turns the annotations that nvcc.h makes of __cluster_dims__ and __maxnreg__ into attributes.
class KernelAttributesPass : public llvm::PassInfoMixin<KernelAttributesPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Lets host code link without the runtime, and load it when it starts.
class LateRuntimePass : public llvm::PassInfoMixin<LateRuntimePass> {
public:
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace warptally

#endif
