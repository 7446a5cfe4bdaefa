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
  // The hooks read dim3 and cudaExtent arguments as this platform passes them.
  if (M.getTargetTriple().getArch() != Triple::x86_64)
    M.getContext().emitError("warptally: only x86-64 hosts are supported, not " +
                             M.getTargetTriple().getArchName());
  M.getOrInsertNamedMetadata(DoneMarker);
  return PreservedAnalyses::none();
}
