//===- Handovers.cpp - Pointers that go to a kernel or to another file ----===//

#include "early/proof/Interpreter.h"
#include "host/HostPass.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptally::early {

/// Bytes that are no pointer to the callee may still hold one, which then escapes.
void Interpreter::passByValue(SetId Storage, const ParameterFacts &Facts, PointerVisitor Visit) {
  uint32_t Done = 0;
  auto PassNumbersUpTo = [&](uint32_t End) {
    if (End > Done)
      escape(load(shifted(Storage, Done), End - Done), Escape::Integer);
  };
  for (auto [Offset, Treatment] : Facts.Pointers) {
    PassNumbersUpTo(Offset);
    Done = Offset + PointerBytes;
    Visit(Offset, Treatment, load(shifted(Storage, Offset), PointerBytes));
  }
  PassNumbersUpTo(Facts.Bytes);
}

void Interpreter::launch(CallBase &Call, const KnownCall &Known) {
  auto PassPointer = [&](uint32_t, Handling Treatment, SetId Set) {
    if (Treatment == Handling::Ignored)
      return;
    for (Place P : Mem.Sets[Set])
      if (reach(P) || Treatment == Handling::Kept)
        escape(Mem.Sets.of(P), Escape::Kernel);
  };
  SetId Arguments = valueOf(Known.find(Call, 'a'));
  for (Place P : Mem.Sets[valueOf(Known.find(Call, 'k'))]) {
    const auto *Stub = dyn_cast_or_null<Function>(Mem.Objects[P.Object].Origin);
    const KernelFacts::Kernel *Facts = Stub ? Given.Kernels->of(*Stub) : nullptr;
    Culprit = Facts ? Facts->Symbol : StringRef();
    if (Facts && Facts->IsKnown) {
      for (auto [Index, Parameter] : enumerate(Facts->Parameters))
        passByValue(load(shifted(Arguments, Index * PointerBytes), PointerBytes), Parameter,
                    PassPointer);
    } else {
      escape(Arguments, Escape::UnknownKernel);
    }
    // A global of the host that has been registered is within a kernel's reach.
    if (!Facts || !Facts->IsKnown || Facts->FollowsPointers)
      followUnknownPointer();
  }
}

/// Whether it may be the program's own, and not that of a library which is built without the
/// plugin.
static bool mayBorrow(const Function &Callee) {
  static constexpr StringLiteral Libraries[] = {
      "__",       "_ZSt",     "_ZNS",  "_ZNKS", "pthread_", "cuda", "cublas", "cufft", "curand",
      "cusparse", "cusolver", "cudnn", "nccl",  "npp",      "nvtx", "MPI_",   "wt_"};
  StringRef Name = Callee.getName();
  bool IsDrivers = Name.starts_with("cu") && Name.size() > 2 && isUpper(Name[2]);
  return Callee.isDeclaration() && !Callee.isVarArg() && !Callee.hasExternalWeakLinkage() &&
         !IsDrivers &&
         (isLaunchStub(Callee) ||
          none_of(Libraries, [&](StringRef Prefix) { return Name.starts_with(Prefix); }));
}

void Interpreter::lendOrEscape(CallBase &Call, Function *Callee) {
  if (!Callee || !mayBorrow(*Callee) || Given.BrokenRule == Escape::Call) {
    escapeOperands(Escape::Call);
    return;
  }
  for (Argument &Parameter : Callee->args()) {
    auto Lend = [&](uint32_t Offset, Handling, SetId Set) {
      Loan Needed = {Callee, Parameter.getArgNo(), Offset};
      for (Place P : Mem.Sets[Set]) {
        if (!Mem.Objects[P.Object].isBuffer()) {
          escape(Mem.Sets.of(P), Escape::Call);
          continue;
        }
        use(Mem.Sets.of(P));
        event().Lends = true;
        if (auto &Loans = Result.Buffers[Mem.Objects[P.Object].Buffer].Loans;
            !is_contained(Loans, Needed))
          Loans.push_back(Needed);
      }
    };
    SetId Set = valueOf(Call.getArgOperand(Parameter.getArgNo()));
    if (Parameter.hasByValAttr())
      passByValue(Set, layoutOf(Parameter), Lend);
    else if (Parameter.getType()->isPointerTy())
      Lend(0, Handling::Accessed, Set);
    else
      escape(Set, Escape::Call);
  }
  if (carriesPointers(*Call.getType()))
    define(Anywhere);
}

} // namespace warptally::early
