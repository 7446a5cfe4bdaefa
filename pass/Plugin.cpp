//===- Plugin.cpp - Where warptally joins clang's pipeline ----------------===//

#include "device/Conditions.h"
#include "device/DevicePass.h"
#include "host/HostPass.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace warptally;

static void registerCallbacks(PassBuilder &PB) {
  // Host calls are hooked and conditions noted first, while each still has its own line.
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, OptimizationLevel) {
    MPM.addPass(HostPass());
    MPM.addPass(NoteConditionsPass());
  });
  // Kernels are cloned last, so that twins count the code that really runs.
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase) {
        MPM.addPass(DevicePass(Level != OptimizationLevel::O0));
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &MPM, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "warptally")
          return false;
        MPM.addPass(HostPass());
        MPM.addPass(DevicePass(/*Optimized=*/true));
        return true;
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warptally", WT_VERSION, registerCallbacks};
}
