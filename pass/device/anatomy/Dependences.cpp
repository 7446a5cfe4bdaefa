//===- Dependences.cpp - Which steps wait for which -----------------------===//

#include "device/anatomy/Body.h"

using namespace llvm;
using namespace warptally;

/// ptxas may place any of so many instructions right behind a barrier.
static constexpr unsigned BarrierReach = 24;
/// A result is followed through no more instructions that cost nothing.
static constexpr unsigned FreeReach = 4;
/// Fewer instructions between a load and its use hide nothing.
static constexpr unsigned ShortestLead = 24;

static void findFirstUsers(const Body &B, const Instruction &I, unsigned Reach,
                           DenseMap<const BasicBlock *, const Instruction *> &First) {
  for (const User *Each : I.users()) {
    const auto &Next = cast<Instruction>(*Each);
    if (!B.stepOf(Next)) {
      if (Reach)
        findFirstUsers(B, Next, Reach - 1, First);
    } else if (const Instruction *&Known = First[Next.getParent()];
               !Known || Next.comesBefore(Known)) {
      Known = &Next;
    }
  }
}

static void markBehindBarrier(const Body &B, const Instruction &Barrier) {
  SmallVector<std::pair<const Instruction *, unsigned>> Work = {{Barrier.getNextNode(), 0}};
  SmallPtrSet<const BasicBlock *, 8> Entered;
  while (!Work.empty()) {
    auto [I, Passed] = Work.pop_back_val();
    for (; I && Passed < BarrierReach; I = I->getNextNode()) {
      if (Step *Own = B.stepOf(*I)) {
        Own->WaitsFor.insert(B.StepIndex.at(&Barrier));
        ++Passed;
      }
      if (isWaitForBlock(*I))
        break;
      if (I->isTerminator())
        for (const BasicBlock *Next : successors(I))
          if (Entered.insert(Next).second)
            Work.emplace_back(&Next->front(), Passed);
    }
  }
}

namespace {
/// In reverse post-order, counting only what has a step.
struct Positions {
  DenseMap<const Instruction *, unsigned> Of;
  DenseMap<const Loop *, unsigned> Lengths;
};
} // namespace

static Positions numberSteps(const Body &B) {
  Positions At;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block) {
      if (!B.stepOf(I))
        continue;
      At.Of.try_emplace(&I, At.Of.size());
      for (const Loop *L = B.Loops.getLoopFor(Block); L; L = L->getParentLoop())
        ++At.Lengths[L];
    }
  return At;
}

/// Whether a loop's load is for the next trip, or has a good part of this one to arrive in.
static bool isFarAhead(const Body &B, const Positions &At, const Instruction &Load,
                       const Instruction &User) {
  const Loop *L = B.Loops.getLoopFor(Load.getParent());
  unsigned From = At.Of.lookup(&Load);
  unsigned To = At.Of.lookup(&User);
  auto IsCarried = [&](const llvm::User *Each) {
    return isa<PHINode>(Each) && cast<PHINode>(Each)->getParent() == L->getHeader();
  };
  return L && (To < From || all_of(Load.users(), IsCarried) ||
               To - From > std::max(ShortestLead, At.Lengths.lookup(L) / 4));
}

void warptally::addWaits(const Body &B) {
  Positions At = numberSteps(B);
  for (const auto &Entry : B.StepIndex) {
    const Instruction *I = Entry.first;
    unsigned Number = Entry.second;
    const Step &Own = B.Result.Steps[Number];
    MachineCost Cost = machineCostOf(*I);
    if (Own.Kind == StepKind::Barrier)
      markBehindBarrier(B, *I);
    if (Own.Kind != StepKind::Memory && Own.Kind != StepKind::Shuffle && !Cost.Specials &&
        !Cost.Doubles)
      continue;
    DenseMap<const BasicBlock *, const Instruction *> First;
    findFirstUsers(B, *I, FreeReach, First);
    for (const Instruction *User : make_second_range(First))
      B.stepOf(*User)->WaitsFor.insert(Number);
    if (Own.Kind == StepKind::Memory && !First.empty() &&
        all_of(make_second_range(First),
               [&](const Instruction *User) { return isFarAhead(B, At, *I, *User); }))
      B.stepOf(*I)->Traits.insert("ahead");
  }
}
