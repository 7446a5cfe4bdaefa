//===- ProbeLibrary.cpp - The probes, linked into a device module ---------===//

#include "device/probes/ProbeLibrary.h"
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
  CallInst *Call = B.CreateCall(M->getFunction((Prefix + Name).str()), Args);
  Calls.push_back(Call);
  return Call;
}

static void copyWithLast(Function &Probe, const Twine &Name, Constant *Last) {
  FunctionType *Ty = Probe.getFunctionType();
  Function *Copy = Function::Create(
      FunctionType::get(Ty->getReturnType(), Ty->params().drop_back(), /*isVarArg=*/false),
      Probe.getLinkage(), Name, Probe.getParent());
  Copy->addFnAttrs(AttrBuilder(Probe.getContext(), Probe.getAttributes().getFnAttrs()));
  ValueToValueMapTy Values;
  for (auto [Old, New] : zip(Probe.args(), Copy->args()))
    Values[&Old] = &New;
  Values[Probe.getArg(Copy->arg_size())] = Last;
  SmallVector<ReturnInst *> Returns;
  CloneAndPruneFunctionInto(Copy, &Probe, Values, /*ModuleLevelChanges=*/false, Returns);
}

CallInst *ProbeLibrary::callCopyFor(IRBuilder<> &B, const Twine &Name, ArrayRef<Value *> Args,
                                    bool Last) {
  std::string Own = (Name + "_" + Twine(int(Last))).str();
  if (!M->getFunction((Prefix + Own).str()))
    copyWithLast(*M->getFunction((Prefix + Name).str()), Prefix + Own, B.getInt1(Last));
  return call(B, Own, Args);
}

bool ProbeLibrary::isProbe(const Function *F) {
  return F && F->getName().starts_with(Prefix);
}

void ProbeLibrary::inlineCalls(bool All) {
  erase_if(Calls, [All](const CallBase *Call) { return !All && Call->isNoInline(); });
  // Inlining moves the rest of the block, so going backwards moves each instruction only once.
  while (!Calls.empty()) {
    InlineFunctionInfo Info;
    if (!InlineFunction(*Calls.pop_back_val(), Info).isSuccess())
      reportFatalInternalError("warptally: a probe could not be inlined");
  }
}

void ProbeLibrary::dropUnused() {
  for (bool HasDropped = true; std::exchange(HasDropped, false);) {
    for (Function &F : make_early_inc_range(*M)) {
      if (isProbe(&F) && F.use_empty()) {
        F.eraseFromParent();
        HasDropped = true;
      }
    }
  }
  for (Function &F : *M) {
    if (isProbe(&F)) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setName("__" + F.getName().str());
    }
  }
}
