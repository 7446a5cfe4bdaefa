//===- HostPass.cpp - Connects host code to the runtime -------------------===//

#include "host/HostPass.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral DoneMarker = "warptally.hooked";

PreservedAnalyses HostPass::run(Module &M, ModuleAnalysisManager &) {
  if (M.getTargetTriple().isNVPTX() || M.getNamedMetadata(DoneMarker))
    return PreservedAnalyses::all();
  bool Hooked = hookCalls(M);
  bool Registered = registerKernels(M);
  if (!Hooked && !Registered)
    return PreservedAnalyses::all();
  M.getOrInsertNamedMetadata(DoneMarker);
  return PreservedAnalyses::none();
}
