//===- Plugin.cpp - What `warptally cc` needs to stand in for nvcc --------===//

#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Passes/PassBuilder.h"
#include "nvcc/Passes.h"

using namespace llvm;
using namespace warptally;

static void registerCallbacks(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) { MPM.addPass(KernelAttributesPass()); });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warptally-nvcc", WT_VERSION, registerCallbacks};
}
