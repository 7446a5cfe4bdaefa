//===- Rounds.cpp - How many trips to memory a warp makes in turn ---------===//
//
// Loads that can be under way together make one round. They are scheduled twice: as ptxas must
// leave them, and as their addresses and true dependences alone would allow.
//
//===----------------------------------------------------------------------===//

#include "device/anatomy/Body.h"
#include "device/ptxas/Spells.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace warptally;

/// A load is compared with no more than the latest so many stores.
static constexpr size_t RememberedStores = 16;

namespace {
/// In rounds since the function began.
struct Moment {
  unsigned Actual = 0, Least = 0;
  /// What last made the two differ.
  const Instruction *Cause = nullptr;

  void follow(const Moment &Other) {
    if (Other.Actual > Actual)
      Cause = Other.Cause;
    Actual = std::max(Actual, Other.Actual);
    Least = std::max(Least, Other.Least);
  }
  /// Follows \p Other only because the compiler won't move past \p Obstacle.
  void queueBehind(const Moment &Other, const Instruction &Obstacle) {
    if (Other.Actual > Actual)
      *this = {Other.Actual, Least, &Obstacle};
  }
};

class Scheduler {
public:
  Scheduler(const Body &B, AAResults &Aliases, bool IsShared)
      : B(B), Aliases(Aliases), IsShared(IsShared) {}
  void run();

private:
  const Access *ownAccessOf(const Instruction &I) const;
  Moment startOf(const BasicBlock &Block);
  Moment issueOf(const Access &Load, Moment Issue) const;
  void schedule(const BasicBlock &Block);
  void share();

  const Body &B;
  AAResults &Aliases;
  bool IsShared;
  DenseMap<const Value *, Moment> Ready;
  /// When all that a block does has been issued, and when its loads may first be.
  DenseMap<const BasicBlock *, Moment> Ends, Floors;
  SmallVector<std::pair<const Access *, Moment>> Stores;
  SmallVector<std::pair<const Instruction *, Moment>> Loads;
  /// Through these pointers other threads may write before a barrier.
  SmallVector<const Value *> Written;
  Moment LastBarrier;
};
} // namespace

const Access *Scheduler::ownAccessOf(const Instruction &I) const {
  const Access *A = B.accessOf(I);
  return A && A->Where != Space::Constant && A->Via != Origin::AsyncCopy &&
                 (A->Where == Space::Shared) == IsShared
             ? A
             : nullptr;
}

/// Such a load becomes ld.global.nc, which ptxas moves past any store.
static bool readsUnchangingMemory(const Access &Load) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Load.Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Load.Inst->hasMetadata(LLVMContext::MD_invariant_load) ||
         all_of(Objects, [](const Value *Object) {
           const auto *Parameter = dyn_cast<Argument>(Object);
           return Parameter && Parameter->hasNoAliasAttr() && Parameter->onlyReadsMemory();
         });
}

/// Nothing moves into or out of a loop.
Moment Scheduler::startOf(const BasicBlock &Block) {
  Moment Start;
  for (const BasicBlock *From : predecessors(&Block)) {
    if (!Ends.contains(From))
      continue;
    Start.follow(Floors[From]);
    if (B.Loops.getLoopFor(From) == B.Loops.getLoopFor(&Block)) {
      Start.queueBehind(Ends[From], *From->getTerminator());
      continue;
    }
    unsigned Afresh = std::max(Start.Actual, Ends[From].Actual) + 1;
    Start = {Afresh, Afresh};
  }
  return Start;
}

Moment Scheduler::issueOf(const Access &Load, Moment Issue) const {
  if (Load.IsOrdered || Load.What == Operation::Atomic)
    Issue.Least = Issue.Actual;
  if (readsUnchangingMemory(Load))
    return Issue;
  if (any_of(Written, [&](const Value *To) { return mayShareBuffer(*To, *Load.Pointer); }))
    Issue.follow(LastBarrier);
  for (const auto &[Store, When] : ArrayRef(Stores).take_back(RememberedStores)) {
    if (Store->Where != Load.Where && !is_contained({Store->Where, Load.Where}, Space::Generic))
      continue;
    if (!mayShareBuffer(*Store->Pointer, *Load.Pointer)) {
      if (!IsShared)
        Issue.queueBehind(When, *Store->Inst);
    } else if (!Aliases.isNoAlias(
                   MemoryLocation(Store->Pointer, LocationSize::precise(Store->Size)),
                   MemoryLocation(Load.Pointer, LocationSize::precise(Load.Size)))) {
      Issue.follow(When);
    }
  }
  return Issue;
}

void Scheduler::schedule(const BasicBlock &Block) {
  Moment Floor = startOf(Block);
  Moment End = Floor;
  for (const Instruction &I : Block) {
    Moment Issue;
    for (const Value *Operand : I.operand_values())
      Issue.follow(Ready.lookup(Operand));
    const Access *A = ownAccessOf(I);
    if (A)
      Issue.follow(Floor);
    bool Reads = A && A->What != Operation::Store && !I.use_empty();
    if (Reads)
      Loads.emplace_back(&I, Issue = issueOf(*A, Issue));
    if (A && A->What != Operation::Load)
      Stores.emplace_back(A, Issue);
    if (!isa<PHINode>(I) && (A || machineCostOf(I).Instructions))
      End.follow(Issue);
    Ready[&I] = {Issue.Actual + Reads, Issue.Least + Reads, Issue.Cause};
    if (!isBarrierToPtxas(I))
      continue;
    if (isWaitForBlock(I))
      LastBarrier = {End.Actual, End.Least, &I};
    // A barrier matters to a global load only through a store to its buffer.
    if (slowDivisionType(I).empty() && (IsShared || !isWaitForBlock(I)))
      Floor.follow(End);
    else
      Floor.queueBehind(End, I);
  }
  Ends[&Block] = End;
  Floors[&Block] = Floor;
}

void Scheduler::share() {
  DenseMap<std::pair<const Loop *, unsigned>, unsigned> Actual, Least;
  for (const auto &[Load, Issue] : Loads) {
    ++Actual[{B.Loops.getLoopFor(Load->getParent()), Issue.Actual}];
    ++Least[{B.Loops.getLoopFor(Load->getParent()), Issue.Least}];
  }
  for (const auto &[Load, Issue] : Loads) {
    const Loop *L = B.Loops.getLoopFor(Load->getParent());
    B.add(*Load, Figure::Rounds, 1.0 / Actual[{L, Issue.Actual}]);
    B.add(*Load, Figure::LeastRounds, 1.0 / Least[{L, Issue.Least}]);
    Step *Own = B.stepOf(*Load);
    if (Own && !Own->HeldBy && Issue.Actual > Issue.Least && Issue.Cause && B.stepOf(*Issue.Cause))
      Own->HeldBy = B.StepIndex.at(Issue.Cause);
  }
}

void Scheduler::run() {
  SmallPtrSet<const Value *, 8> Buffers;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      if (const Access *A = ownAccessOf(I);
          A && A->What != Operation::Load && !IsShared &&
          Buffers.insert(getUnderlyingObject(A->Pointer, 0)).second)
        Written.push_back(A->Pointer);
  for (const BasicBlock *Block : B.Blocks)
    schedule(*Block);
  share();
}

void warptally::addRounds(const Body &B, AAResults &Aliases) {
  for (bool IsShared : {false, true})
    Scheduler(B, Aliases, IsShared).run();
}
