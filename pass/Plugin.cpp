//===- Plugin.cpp - Where warptally joins clang's pipeline ----------------===//

#include "device/Conditions.h"
#include "device/DevicePass.h"
#include "device/LinkTime.h"
#include "early/EarlyFreePass.h"
#include "host/HostPass.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace warptally;
using Stage = DevicePass::Stage;

static cl::opt<bool> NoCounters("warptally-no-counters",
                                cl::desc("Add no twins and no hooks, but for early frees"));

static void registerCallbacks(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) { MPM.addPass(EarlyFreePass(!NoCounters)); });
  if (NoCounters)
    return;
  // Host calls are hooked and conditions noted first, while each still has its own line.
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, OptimizationLevel) {
    MPM.addPass(HostPass());
    MPM.addPass(NoteConditionsPass());
  });
  // Kernels are cloned last, so that twins count the code that really runs.
  PB.registerOptimizerLastEPCallback([](ModulePassManager &MPM, OptimizationLevel Level,
                                        ThinOrFullLTOPhase Phase) {
    MPM.addPass(DevicePass(Level, Phase == ThinOrFullLTOPhase::FullLTOPreLink ? Stage::BeforeLinking
                                                                              : Stage::Compiling));
  });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) { MPM.addPass(DiscardTwinsPass()); });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level) {
        MPM.addPass(DevicePass(Level, Stage::Linking));
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &MPM, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "warptally")
          return false;
        MPM.addPass(HostPass());
        MPM.addPass(DevicePass(OptimizationLevel::O3, Stage::Compiling));
        return true;
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warptally", WT_VERSION, registerCallbacks};
}
