//===- Hazards.cpp - What may part or join a warp's lanes -----------------===//

#include "device/facts/Hazards.h"
#include "device/CallText.h"
#include "device/Reductions.h"
#include "device/Stretches.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

bool warptally::mayPoll(const Instruction &I) {
  if (isa<LoadInst>(I))
    return (I.isVolatile() || I.isAtomic()) && !I.use_empty();
  return (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && !isReduction(I)) ||
         hasMnemonic(I, [](const Mnemonic &Name) {
           if (Name.opcode() == "ld")
             return !Name.oneOf({"volatile", "relaxed", "acquire", "cg", "cv", "mmio"}).empty();
           return is_contained({"atom", "atomic"}, Name.opcode());
         });
}

/// Even plain loads are then repeated.
static bool mayPause(const Instruction &I) {
  return isa<FenceInst>(I) || hasMnemonic(I, [](const Mnemonic &Name) {
           return is_contained({"fence", "membar", "nanosleep"}, Name.opcode());
         });
}

bool warptally::isBlockBarrier(const Instruction &I) {
  return isa<IntrinsicInst>(I) && hasMnemonic(I, [](const Mnemonic &Name) {
           return Name.opcode() == "barrier" && Name.has("aligned") && Name.has("all");
         });
}

/// Whether \p I may be a call in machine code, as the slow path of a division is.
static bool mayBecomeCall(const Instruction &I) {
  if (I.isIntDivRem())
    return !I.getType()->isIntegerTy(32);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isFPDivRem();
  StringRef Name = Call->getCalledOperand()->getName();
  return !isa<IntrinsicInst>(Call) || any_of(ArrayRef<StringRef>{"div", "rcp", "sqrt"},
                                             [&](StringRef Part) { return Name.contains(Part); });
}

Hazards::Hazards(const Twin &T) : T(T), HasCalls(any_of(instructions(T.kernel()), mayBecomeCall)) {}

Hazard Hazards::ofCallee(const Function &Callee) {
  if (auto Found = Callees.find(&Callee); Found != Callees.end())
    return Found->second;
  bool IsCalm =
      all_of(instructions(Callee), [&](const Instruction &I) { return of(I) == Hazard::None; });
  return Callees[&Callee] = IsCalm ? Hazard::None : Hazard::Unknown;
}

Hazard Hazards::of(const Instruction &I) {
  if (endsThread(I))
    return Hazard::Unknown;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm()) {
    const Function *Callee = Call->getCalledFunction();
    // A failed assertion ends the launch, which then has no counts.
    if (Callee && Callee->getName() == "__assertfail")
      return Hazard::None;
    return T.isClone(Callee) ? ofCallee(*Callee) : Hazard::Unknown;
  }
  if (Call && Call->isInlineAsm() &&
      hasMnemonic(I, [](const Mnemonic &Name) { return Name.opcode() == "bra"; }))
    return Hazard::Unknown;
  if (mayRegroupLanes(I))
    return Hazard::Meeting;
  // This can end no loop, so only a call would make it a poll. Probes are then inlined.
  if (isa<AtomicRMWInst>(I) && I.use_empty() && !HasCalls)
    return Hazard::None;
  return mayPoll(I) || mayPause(I) ? Hazard::Poll : Hazard::None;
}

bool Hazards::mayGatherLanes(const Instruction &I) {
  return of(I) >= Hazard::Meeting && !isBlockBarrier(I) && !takesWholeWarp(I) && !endsThread(I);
}
