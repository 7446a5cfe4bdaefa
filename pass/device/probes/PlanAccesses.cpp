//===- PlanAccesses.cpp - Which accesses get a probe, and where -----------===//

#include "device/facts/Replay.h"
#include "device/probes/Planner.h"
#include "device/probes/Shortcuts.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace warptally;

/// Whether the high bits of \p A's address bear on its cost.
static bool needsWholeAddress(const Access &A) {
  return A.mayBeGlobal();
}

static Value *emitStep(const Form &Step, const Forms &Values, Instruction *Before) {
  IRBuilder<InstSimplifyFolder> B(Before->getParent(), Before->getIterator(),
                                  InstSimplifyFolder(Before->getDataLayout()));
  Value *Total = B.getInt32(0);
  for (const auto &[P, Factor] : Step) {
    Value *Term = B.getInt32(Factor);
    for (unsigned Number : P) {
      Value *V = Values.atom(Number).V;
      Term =
          B.CreateMul(Term, V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt32Ty())
                                                        : B.CreateSExtOrTrunc(V, B.getInt32Ty()));
    }
    Total = B.CreateAdd(Total, Term);
  }
  return B.CreateAnd(B.CreateFreeze(Total), SectorSize - 1);
}

/// Moves a probe out of as many loops as keep its pattern, or only shift it by equal steps.
bool Planner::planSweep(Segment &S, MemoryProbe Probe, const Pattern &P) {
  const Access &A = Probe.Target;
  Facts &Known = *Now->Known;
  const BasicBlock &Block = *S.Start->getParent();
  const Loop *Innermost = Known.Loops.getLoopFor(&Block);
  SmallVector<std::pair<const Loop *, Form>> Choices;
  for (const Loop *L = Innermost; L && !A.Guard && !A.Partner; L = L->getParentLoop()) {
    std::optional<Form> Step = Known.Addresses.stepOf(P, *L);
    if (!Step || !canCountTrips(S, *L) || (!Step->empty() && L != Innermost))
      break;
    // An address that the first trip never used may have wrapped around.
    if ((needsWholeAddress(A) || !Step->empty()) &&
        Known.Lanes.rhythmOf(Block, *L) != Rhythm::EveryTrip)
      break;
    // Lanes that go their own ways from their own starts mostly need a probe for each trip anyway.
    if (!Step->empty() && !Known.Lanes.leavesTogether(*L) && Known.Values.hasLoads(P.Spread))
      break;
    Choices.emplace_back(L, *Step);
  }

  Value *Pointer = A.Pointer;
  for (const auto &[L, Step] : reverse(Choices)) {
    if (needsWholeAddress(A) && !canReplayFirstTrip(Pointer, *L, Known.Loops))
      continue;
    Tally Trips = tripsOf(S, *L);
    for (Instruction *Point : closingPointsOf(*L)) {
      Probe.Target.Pointer = replayFirstTrip(Pointer, *L, Known.Loops, Point);
      own().Closings[Point].Sweeps.push_back(
          {Probe, Trips, emitStep(Step, Known.Values, Point),
           Known.Lanes.haveSameLanes(Block, *L->getLoopPreheader())});
    }
    return true;
  }
  return false;
}

/// If all the lanes that enter a loop have no conflict, none have in any trip.
std::optional<unsigned> Planner::planTrial(const Access &A, const Pattern &P) {
  if (A.Where != Space::Shared || A.Size > WordSize || A.What == Operation::Atomic || A.Partner)
    return std::nullopt;
  Facts &Known = *Now->Known;
  const Loop *Outermost = nullptr;
  for (const Loop *L = Known.Loops.getLoopFor(A.Inst->getParent());
       L && Known.Values.isInvariantIn(P.Spread, *L) && Known.Values.isInvariantIn(P.Shift, *L);
       L = L->getParentLoop())
    if (Known.Lanes.endsWhole(*L->getLoopPreheader()))
      Outermost = L;
  if (!Outermost)
    return std::nullopt;
  auto [Entry, IsNew] = Now->Trials.try_emplace({Outermost, P}, own().Trials.size());
  if (IsNew) {
    Instruction *Before = Outermost->getLoopPreheader()->getTerminator();
    own().Trials.emplace_back(A, Before).first.Pointer =
        replayFirstTrip(A.Pointer, *Outermost, Known.Loops, Before);
  }
  return Entry->second;
}

/// If a pattern stays as it is throughout the outermost loop, so does a full warp's cost.
void Planner::planToRemember(Segment &S, MemoryProbe &Probe, const CostKey &Key) {
  const Loop *L = Now->Known->Loops.getLoopFor(S.Start->getParent());
  auto Stays = [&](const Pattern &P) {
    return Now->Known->Addresses.stepOf(P, *L->getOutermostLoop()) == Form();
  };
  const Access &A = Probe.Target;
  if (!L || A.Where == Space::Generic || A.Guard || !Stays(std::get<0>(Key)) ||
      !Stays(std::get<1>(Key)))
    return;
  // Lanes that flush for an exit which they then don't take would forget, while others remember.
  if (!all_of(flushFor(S)->Before, [](const Instruction *Way) { return Way->isTerminator(); }))
    return;
  if (!S.FullWarps)
    S.FullWarps = own().addTally();
  Probe.IsRemembered = true;
  Probe.FullWarps = *S.FullWarps;
  Probe.Costs = own().addTally();
  flushFor(S)->Costs.push_back(Probe);
}

/// What else than its addresses bears on the cost of \p A.
static std::array<unsigned, 4> kindOf(const Access &A) {
  bool MayPair = is_contained({Space::Shared, Space::Generic}, A.Where) && A.Size > WordSize &&
                 A.What == Operation::Load;
  return {unsigned(A.Where), A.Size, unsigned(A.Rule),
          A.What == Operation::Atomic ? 2 : unsigned(MayPair)};
}

/// Returns the meter of the probe that measures \p A, which may be that of an earlier access.
unsigned Planner::planProbe(Segment &S, const Access &A) {
  unsigned Index = Result.Meters.size();
  Facts *Known = Now->Known.get();
  CostKey Key;
  const Pattern &P = std::get<0>(Key);
  std::optional<int64_t> Stride;
  if (Known) {
    Key = {Known->Addresses.of(A),
           A.Partner ? Known->Addresses.of(A, /*OfPartner=*/true) : Pattern(),
           Known->Lanes.cohortAt(*S.Start), kindOf(A), A.Guard};
    if (auto [Entry, IsNew] = Now->Meters.try_emplace(Key, Index); !IsNew)
      return Entry->second;
    Stride = Known->Addresses.laneStrideOf(P.Spread, *A.Inst->getParent());
  }
  auto [Ideal, Sure] = expectationOf(A, P.Spread.empty(), Stride);
  if (Known && Sure && Sure->NeedsWholeRows)
    Sure->SeamlessWidth = Known->Addresses.seamlessWidthOf(P.Spread);
  bool HasCosts = !Sure || !Sure->isUnconditional();
  Result.Meters.push_back({Ideal});
  MeterUses.push_back({A.Where == Space::Generic, A.Guard != nullptr, HasCosts, {}, A.Pointer});

  if (Sure && Sure->NeedsAlignment && !A.Guard && P.Shift.count({}))
    Result.Meters.back().Misalignment = P.Shift.at({});
  MemoryProbe Probe = {A, Index, Sure};
  Probe.IsAlike =
      Known && !A.Guard && !A.Partner && Known->Alike.isAlikeAt(P, *A.Inst->getParent());
  if ((!HasCosts && !A.Guard) || (Known && planSweep(S, Probe, P)))
    return Index;
  if (std::optional<unsigned> Trial = Known && !Sure ? planTrial(A, P) : std::nullopt)
    Probe.Unless = Shortcut{false, false, false, /*NeedsTrial=*/true, *Trial};
  if (Known && !Probe.Unless)
    planToRemember(S, Probe, Key);
  S.Probes.push_back(Probe);
  return Index;
}

void Planner::planAccesses(Segment &S, const Passage &Counts, ArrayRef<Access> Accesses,
                           const Cuts &Cut) {
  for (const Access &Written : Accesses) {
    Access A = asCarriedOut(Written);
    SiteSet Sites = addSitesOf(A);
    Result.Index.add(A, ArrayRef(Sites).drop_back());
    unsigned Index = planProbe(S, A);
    MeterUses[Index].Members.push_back(Sites);
    std::optional<unsigned> Own = Sites[A.Where == Space::Generic ? WT_GLOBAL : int(A.Where)];
    const MeterUse &Use = MeterUses[Index];
    if (Own && A.mayBeGlobal() &&
        (Use.HasCosts ? !haveSameBases(*A.Pointer, *Use.Pointer) : A.What == Operation::Atomic)) {
      Tab.Sites[*Own].LacksOwnExample = true;
      Tab.Sites[*Own].Base = argumentBehind(*A.Pointer);
    }
    if (A.Guard || !Own)
      continue;
    planOrdinary(S, A, *Own, Cut);
    addRequestTerms(*Own, Counts, Result.Meters[Index].Expected);
    if (Result.Meters[Index].Misalignment)
      Tab.addTerms(Tab.Sites[*Own].FirstValue + Transactions, Counts.Executions);
    if (A.What == Operation::Atomic && !MeterUses[Index].HasCosts) {
      Tab.addTerms(Tab.Sites[*Own].FirstValue + Collisions, Counts.Lanes);
      Tab.addTerms(Tab.Sites[*Own].FirstValue + Collisions, Counts.Executions, -1);
    }
  }
  for (auto [Index, Probe] : enumerate(S.Probes)) {
    size_t BatchEnd = alignTo(Index + 1, BatchSize);
    Probe.Before =
        BatchEnd < S.Probes.size() ? Cut.after(*S.Probes[BatchEnd - 1].Target.Inst) : S.End;
    if (S.End->comesBefore(Probe.Before))
      Probe.Before = S.End;
  }
}
