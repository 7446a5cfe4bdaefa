//===- HostPass.cpp - Connects host code to the runtime -------------------===//

#include "host/HostPass.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral DoneMarker = "warptally.hooked";

static SmallVector<Function *> runtimeLookalikes(Module &M) {
  SmallVector<Function *> Found;
  for (Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with("wt_"))
      Found.push_back(&F);
  return Found;
}

PreservedAnalyses HostPass::run(Module &M, ModuleAnalysisManager &) {
  if (M.getTargetTriple().isNVPTX() || M.getNamedMetadata(DoneMarker))
    return PreservedAnalyses::all();
  SmallPtrSet<Function *, 4> Own(from_range, runtimeLookalikes(M));
  bool Hooked = hookCalls(M);
  bool Registered = registerKernels(M);
  if (!Hooked && !Registered)
    return PreservedAnalyses::all();
  // The hooks read dim3 and cudaExtent arguments as this platform passes them.
  if (M.getTargetTriple().getArch() != Triple::x86_64)
    M.getContext().emitError("warptally: only x86-64 hosts are supported, not " +
                             M.getTargetTriple().getArchName());
  for (Function *F : runtimeLookalikes(M))
    if (!Own.contains(F))
      F->addFnAttr(RuntimeMark);
  M.getOrInsertNamedMetadata(DoneMarker);
  return PreservedAnalyses::none();
}
