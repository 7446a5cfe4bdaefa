//===- Plugin.cpp - What `warptally cc` needs to stand in for nvcc --------===//

#include "nvcc/Passes.h"
#include "support/Constructors.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace warptally;

namespace {
/// The other plugin does the same, but is not there under --no-counters.
struct EarlyRegistrationPass : PassInfoMixin<EarlyRegistrationPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return registerBeforeInitializers(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};
} // namespace

static void registerCallbacks(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, OptimizationLevel) {
    MPM.addPass(KernelAttributesPass());
    MPM.addPass(EarlyRegistrationPass());
  });
  PB.registerOptimizerLastEPCallback([](ModulePassManager &MPM, OptimizationLevel,
                                        ThinOrFullLTOPhase) { MPM.addPass(LateRuntimePass()); });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warptally-nvcc", WT_VERSION, registerCallbacks};
}
