//===- Rounds.cpp - How many trips to memory a warp makes in turn ---------===//
//
// Loads that can be under way together make one round. They are scheduled twice: as ptxas must
// leave them, and as their addresses and true dependences alone would allow.
//
//===----------------------------------------------------------------------===//

#include "device/anatomy/Body.h"
#include "device/ptxas/Spells.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;
using namespace warptally;

/// A load is compared with no more than the latest so many stores. It needs all earlier ones to its
/// buffer.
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
  /// For what truly needs this, and would go no sooner if moved above the cause.
  Moment withoutCause() const { return {Actual, Least}; }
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
  bool isOwn(const Access &A) const;
  Moment startOf(const BasicBlock &Block);
  bool comesFirst(const BasicBlock &From, const BasicBlock &To);
  Moment lastFiledFor(const Access &Load) const;
  void file(const Access &Store, const Moment &When);
  void noteStores(const Instruction &I, const Moment &When);
  Moment issueOf(const Access &Load, Moment Issue);
  Moment inputsOf(const Instruction &I) const;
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
  /// By buffer, the stores that are too old to be compared, or are the other scheduler's.
  DenseMap<const Value *, Moment> Filed;
  Moment LastFiled;
  DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, bool> Reaches;
  /// To these other threads may write before a barrier.
  WrittenBuffers Written;
  Moment LastBarrier;
};
} // namespace

bool Scheduler::isOwn(const Access &A) const {
  return A.Where != Space::Constant && A.Via != Origin::AsyncCopy &&
         (A.Where == Space::Shared) == IsShared;
}

/// Such a load becomes ld.global.nc, which ptxas moves past any store.
static bool readsUnchangingMemory(const Body &B, const Access &Load) {
  return Load.Inst->hasMetadata(LLVMContext::MD_invariant_load) ||
         B.Memory.isUnchanging(*Load.Pointer);
}

/// Whether one trip may pass through both blocks, of which \p From is scheduled first.
bool Scheduler::comesFirst(const BasicBlock &From, const BasicBlock &To) {
  if (B.Dominators.dominates(&From, &To))
    return true;
  auto [Known, IsNew] = Reaches.try_emplace({&From, &To});
  if (IsNew) {
    SmallPtrSet<BasicBlock *, 1> NextTrip;
    for (const Loop *L = B.Loops.getLoopFor(&To); L; L = L->getParentLoop())
      if (L->contains(&From))
        NextTrip.insert(L->getHeader());
    Known->second = isPotentiallyReachable(&From, &To, &NextTrip);
  }
  return Known->second;
}

Moment Scheduler::lastFiledFor(const Access &Load) const {
  const Value *Buffer = B.Memory.of(*Load.Pointer);
  Moment Last = Buffer ? Filed.lookup(Buffer) : LastFiled;
  Last.follow(Filed.lookup(nullptr));
  return Last.withoutCause();
}

void Scheduler::file(const Access &Store, const Moment &When) {
  Filed[B.Memory.of(*Store.Pointer)].follow(When);
  LastFiled.follow(When);
}

void Scheduler::noteStores(const Instruction &I, const Moment &When) {
  for (const Access &A : B.accessesOf(I)) {
    if (A.What == Operation::Load)
      continue;
    if (!isOwn(A)) {
      file(A, When);
      continue;
    }
    Stores.emplace_back(&A, When);
    if (Stores.size() > RememberedStores) {
      file(*Stores.front().first, Stores.front().second);
      Stores.erase(Stores.begin());
    }
  }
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

Moment Scheduler::issueOf(const Access &Load, Moment Issue) {
  if (readsUnchangingMemory(B, Load))
    return Issue;
  if (Written.mayHave(B.Memory.of(*Load.Pointer)))
    Issue.follow(LastBarrier);
  Issue.follow(lastFiledFor(Load));
  for (const auto &[Store, When] : Stores) {
    if ((Store->Where != Load.Where && !is_contained({Store->Where, Load.Where}, Space::Generic)) ||
        (When.Actual <= Issue.Actual && When.Least <= Issue.Least) ||
        !comesFirst(*Store->Inst->getParent(), *Load.Inst->getParent()))
      continue;
    if (!B.Memory.mayShare(*Store->Pointer, *Load.Pointer)) {
      if (!IsShared)
        Issue.queueBehind(When, *Store->Inst);
    } else if (!Aliases.isNoAlias(
                   MemoryLocation(Store->Pointer, LocationSize::precise(Store->Size)),
                   MemoryLocation(Load.Pointer, LocationSize::precise(Load.Size)))) {
      Issue.follow(When.withoutCause());
    }
  }
  if (Load.IsOrdered || Load.What == Operation::Atomic)
    Issue.Least = Issue.Actual;
  return Issue;
}

/// A phi also needs the decision that chooses among its values.
Moment Scheduler::inputsOf(const Instruction &I) const {
  Moment Last;
  for (const Value *Operand : I.operand_values())
    Last.follow(Ready.lookup(Operand));
  if (isa<PHINode>(I))
    if (const DomTreeNode *Fork = B.Dominators.getNode(I.getParent())->getIDom())
      Last.follow(Ready.lookup(Fork->getBlock()->getTerminator()));
  return Last;
}

void Scheduler::schedule(const BasicBlock &Block) {
  Moment Floor = startOf(Block);
  Moment End = Floor;
  for (const Instruction &I : Block) {
    Moment Issue = inputsOf(I);
    const Access *Any = B.accessOf(I);
    const Access *A = Any && isOwn(*Any) ? Any : nullptr;
    if (A)
      Issue.follow(Floor);
    else if (Any && Any->What != Operation::Store)
      Issue.follow(lastFiledFor(*Any));
    bool Reads = A && A->What != Operation::Store && !I.use_empty();
    if (Reads)
      Loads.emplace_back(&I, Issue = issueOf(*A, Issue));
    noteStores(I, Issue);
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
  DenseMap<std::pair<const Loop *, unsigned>, unsigned> Actual;
  DenseMap<std::pair<const Loop *, unsigned>, unsigned> Least;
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
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      for (const Access &A : B.accessesOf(I))
        if (!IsShared && isOwn(A) && A.What != Operation::Load)
          Written.add(B.Memory.of(*A.Pointer));
  for (const BasicBlock *Block : B.Blocks)
    schedule(*Block);
  share();
}

void warptally::addRounds(const Body &B, AAResults &Aliases) {
  for (bool IsShared : {false, true})
    Scheduler(B, Aliases, IsShared).run();
}
