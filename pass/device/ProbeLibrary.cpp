//===- ProbeLibrary.cpp - The probes, linked into a device module ---------===//

#include "device/ProbeLibrary.h"
#include "support/Architecture.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace warptally;

// Defined in ProbeBitcode.S.
extern "C" const char ProbesSm75[], ProbesSm80[];
extern "C" const uint64_t ProbesSm75Size, ProbesSm80Size;

static constexpr StringLiteral Prefix = "wt_probe_";

Expected<ProbeLibrary> ProbeLibrary::link(Module &M, const Function &Kernel) {
  unsigned Architecture = architectureOf(Kernel);
  if (Architecture < 75)
    return createStringError("kernels must be built for sm_75 or later, not for '" +
                             Kernel.getFnAttribute("target-cpu").getValueAsString() +
                             "'; set --cuda-gpu-arch");

  StringRef Bitcode = Architecture >= 80 ? StringRef(ProbesSm80, ProbesSm80Size)
                                         : StringRef(ProbesSm75, ProbesSm75Size);
  Expected<std::unique_ptr<Module>> Probes =
      parseBitcodeFile(MemoryBufferRef(Bitcode, "warptally probes"), M.getContext());
  if (!Probes)
    return Probes.takeError();
  // The program's module keeps its own flags.
  for (NamedMDNode &Node : make_early_inc_range((*Probes)->named_metadata()))
    (*Probes)->eraseNamedMetadata(&Node);
  (*Probes)->setTargetTriple(M.getTargetTriple());
  (*Probes)->setDataLayout(M.getDataLayout());
  if (Linker::linkModules(M, std::move(*Probes)))
    return createStringError("the probes could not be linked into the device code");
  return ProbeLibrary(M);
}

CallInst *ProbeLibrary::call(IRBuilder<> &B, const Twine &Name, ArrayRef<Value *> Args) {
  return Calls.emplace_back(B.CreateCall(M->getFunction((Prefix + Name).str()), Args));
}

void ProbeLibrary::inlineCalls() {
  // Inlining moves the rest of the block, so going backwards moves each instruction only once.
  for (CallInst *Call : reverse(Calls)) {
    InlineFunctionInfo Info;
    if (!InlineFunction(*Call, Info).isSuccess())
      reportFatalInternalError("warptally: a probe could not be inlined");
  }
  Calls.clear();
}

void ProbeLibrary::unlink() {
  for (Function &F : make_early_inc_range(*M))
    if (F.getName().starts_with(Prefix))
      F.eraseFromParent();
}
