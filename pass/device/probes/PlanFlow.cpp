//===- PlanFlow.cpp - The probes of passages, branches and loops ----------===//

#include "abi/abi.h"
#include "device/probes/Planner.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace warptally;

/// A passage that would follow from more counters than this gets its own.
static constexpr size_t LongestSum = 16;
/// Tallies take registers. Deeper loops run more often, so each level may have this many more
/// tallied passages in its outermost loop.
static constexpr size_t PassagesForEachDepth = 8;
/// Each way out of a loop has a copy of its closing.
static constexpr size_t MostClosings = 2;

Passage Passage::countedAt(unsigned Counter) {
  return {{{Counter + WT_PASSAGES, 1}},
          {{Counter + WT_PASSAGES, WT_WARP_SIZE}, {Counter + WT_IDLE_LANES, -1}}};
}

Passage Passage::afterFork(unsigned Counter) const {
  Passage Rest = *this;
  Passage Away = countedAt(Counter);
  addTo(Rest.Executions, Away.Executions, -1);
  addTo(Rest.Executions, {{Counter + WT_FORK_DIVERGENT, 1}});
  addTo(Rest.Lanes, Away.Lanes, -1);
  return Rest;
}

/// Null outside loops.
Flush *Planner::flushFor(const Segment &S) {
  return S.Depth ? &own().Flushes[S.FlushIndex] : nullptr;
}

bool Planner::canCountTrips(const Segment &S, const Loop &L) {
  const Flow &Lanes = Now->Known->Lanes;
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  // A way out of an outer loop too may gather lanes from several runs of this one.
  auto IsOwn = [&](const BasicBlock *Exit) {
    return Lanes.isFromSameTrip(*L.getLoopPreheader(), *Exit);
  };
  return Lanes.regroupsAfter(L) && L.hasDedicatedExits() && Exits.size() <= MostClosings &&
         all_of(Exits, IsOwn) && Lanes.rhythmOf(*S.Start->getParent(), L) != Rhythm::Irregular;
}

/// How often a lane has passed \p S in this run of \p L.
Tally Planner::tripsOf(Segment &S, const Loop &L) {
  auto [Entry, IsNew] = Now->Trips.try_emplace({Now->Known->Lanes.cohortAt(*S.Start), &L});
  if (IsNew) {
    S.Trips.push_back(Entry->second = own().addTally(L.getLoopPreheader()->getTerminator()));
    closingPointsOf(L);
  }
  return Entry->second;
}

/// Gives each of them a closing, if it has none.
SmallVector<Instruction *, 2> Planner::closingPointsOf(const Loop &L) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  SmallVector<Instruction *, 2> Points;
  for (BasicBlock *Exit : Exits) {
    Instruction *Point =
        Now->ClosingPoints.try_emplace(Exit, &*Exit->getFirstInsertionPt()).first->second;
    Closing &Own = own().Closings[Points.emplace_back(Point)];
    if (!Now->Known->Lanes.leavesTogether(L))
      Own.Entry = L.getLoopPreheader()->getTerminator();
  }
  return Points;
}

PassageProbe Planner::choosePassageProbe(Segment &S, Place At) {
  const BasicBlock *Block = S.Start->getParent();
  const Facts *Known = Now->Known.get();
  Flush *After = flushFor(S);
  if (!After || After->Passages.size() >= PassagesForEachDepth * S.Depth)
    return {PassageProbe::Direct, At};
  const Loop *Outer = Known ? Known->Loops.getLoopFor(Block)->getOutermostLoop() : nullptr;
  return After->Passages.emplace_back(
      Outer && canCountTrips(S, *Outer)
          ? PassageProbe{PassageProbe::Trips, At, 0, tripsOf(S, *Outer)}
          : PassageProbe{PassageProbe::Tallied, At, own().addTally(), own().addTally()});
}

Passage Planner::planPassage(Segment &S, ArrayRef<Passage> EarlierInBlock) {
  const Facts *Known = Now->Known.get();
  const BasicBlock &Block = *S.Start->getParent();
  unsigned Cohort = Known ? Known->Lanes.cohortAt(*S.Start) : own().Segments.size();
  auto [Entry, IsNew] = Now->Passages.try_emplace(Cohort);
  if (!IsNew)
    return Entry->second;
  Place At = {Tab.addCounters(WT_PASSAGE_COUNTERS), Known && Known->Alike.isPassedAlike(Block)};
  Passage &Counts = Entry->second = Passage::countedAt(At.Counter);
  // Lanes that may meet others in the middle of a block have mostly been with them already.
  if (Known && !EarlierInBlock.empty() && Known->Lanes.keepsAllLanes(Block)) {
    S.Passage = {PassageProbe::Relative, At};
    addTo(Counts.Executions, EarlierInBlock.front().Executions);
    addTo(Counts.Lanes, EarlierInBlock.front().Lanes);
  } else {
    S.Passage = choosePassageProbe(S, At);
  }
  return Counts;
}

static bool guardsLoop(const BasicBlock &Way, const CycleInfo &Cycles) {
  const BasicBlock *Next = Way.getSingleSuccessor();
  return Next && Way.getSinglePredecessor() && Cycles.getCycle(Next);
}

/// Guesses the successor that fewer warps go to.
static unsigned rarerWayOf(const BranchInst &Branch, const CycleInfo &Cycles) {
  using namespace PatternMatch;
  for (unsigned Way : {0, 1})
    if (guardsLoop(*Branch.getSuccessor(Way), Cycles))
      return !Way;
  CmpPredicate Test;
  Value *Tested = nullptr;
  if (match(Branch.getCondition(), m_ICmp(Test, m_Value(Tested), m_Value()))) {
    if (ICmpInst::isEquality(Test))
      return Test == ICmpInst::ICMP_NE;
    if (specialRegisterOf(Tested).starts_with("tid"))
      return ICmpInst::isGT(Test) || ICmpInst::isGE(Test);
  }
  // Otherwise a test mostly keeps a few lanes from work.
  return !Branch.getSuccessor(1)->getSinglePredecessor() ||
         Branch.getSuccessor(0)->getSinglePredecessor();
}

/// Both sides of a branch follow from one probe on the rarer. Returns the counter of divergence.
unsigned Planner::planFork(Segment &S, const Passage &Counts, DecisionProbe &Probe) {
  const auto &Branch = cast<BranchInst>(*S.End);
  unsigned Counter = Tab.addCounters(WT_FORK_COUNTERS);
  Probe.Fork = {Counter, Now->Known && Now->Known->Alike.decidesAlike(*Branch.getParent())};
  Probe.Away = rarerWayOf(Branch, Now->Cycles);
  for (unsigned Way : {0, 1}) {
    const BasicBlock *Next = Branch.getSuccessor(Way);
    Passage Side = Way == Probe.Away ? Passage::countedAt(Counter) : Counts.afterFork(Counter);
    if (Now->Known && Next->getSinglePredecessor() && Side.Lanes.size() <= LongestSum)
      Now->Passages[Now->Known->Lanes.cohortAt(Next->front())] = Side;
  }
  return Counter + WT_FORK_DIVERGENT;
}

Tally Planner::divergenceTallyOf(const Segment &S, unsigned SiteIndex) {
  Flush *After = flushFor(S);
  auto [Entry, IsNew] = Now->Divergences.try_emplace({After, SiteIndex}, After->Decisions.size());
  if (IsNew) {
    unsigned Counter = Tab.addCounters(WT_DIVERGENCE_COUNTERS);
    After->Decisions.emplace_back(own().addTally(), Place{Counter, true});
    unsigned First = Tab.Sites[SiteIndex].FirstValue;
    Tab.addTerms(First + Divergent, {{Counter + WT_DIVERGENT, 1}});
    if (Now->C.isKernel())
      Tab.addTerms(First + DivergentWarps, {{Counter + WT_DIVERGENT_WARPS, 1}});
  }
  auto &[Number, At] = After->Decisions[Entry->second];
  At.IsAlike &= Now->Known && Now->Known->Alike.decidesAlike(*S.End->getParent());
  return Number;
}

void Planner::planDecisionInLoop(Segment &S, unsigned SiteIndex, DecisionProbe &Probe) {
  Tally Splits = divergenceTallyOf(S, SiteIndex);
  // How often lanes left a loop apart follows from their trips.
  const auto *Branch = dyn_cast<BranchInst>(S.End);
  const Loop *L = Now->Known ? Now->Known->Loops.getLoopFor(S.End->getParent()) : nullptr;
  if (!Branch || !L || !L->isOutermost() || !L->isLoopExiting(Branch->getParent()) ||
      !Now->C.isKernel() || !canCountTrips(S, *L)) {
    Probe.Divergent = Splits;
    planSplit(*S.End, SiteIndex, Probe);
    return;
  }
  Probe.Away = L->contains(Branch->getSuccessor(0));
  planSplit(*S.End, SiteIndex, Probe);
  Closing::Exit Exit = {tripsOf(S, *L), own().addTally(), Splits, Probe.Split};
  Probe.HasLeft = Exit.HasLeft;
  for (Instruction *Point : closingPointsOf(*L))
    own().Closings[Point].Exits.push_back(Exit);
}

void Planner::planDecision(Segment &S, const Passage &Counts) {
  const BasicBlock &Block = *S.End->getParent();
  unsigned Index = DecisionSite[&Block] = addSite(Site::Branch, Files.locateNear(*S.End));
  unsigned First = Tab.Sites[Index].FirstValue;
  Tab.addTerms(First + Executions, Counts.Executions);

  bool MayDiverge = !Now->Known || Now->Known->Lanes.mayDiverge(Block);
  bool IsInLoop = flushFor(S);
  DecisionProbe Probe;
  Sum Splits;
  if (!IsInLoop && isa<BranchInst>(S.End)) {
    if (MayDiverge || any_of(successors(&Block),
                             [](const BasicBlock *Next) { return Next->getSinglePredecessor(); }))
      Splits = {{planFork(S, Counts, Probe), 1}};
  } else if (MayDiverge && !IsInLoop) {
    Splits = {{Probe.Counter.emplace(Tab.addCounters(1)), 1}};
  } else if (MayDiverge) {
    planDecisionInLoop(S, Index, Probe);
  }
  if (MayDiverge && !IsInLoop)
    planSplit(*S.End, Index, Probe);
  Tab.addTerms(First + Divergent, Splits);
  // A warp may call a function many times, and counts once.
  if (Now->C.isKernel())
    Tab.addTerms(First + DivergentWarps, Splits);
  else if (MayDiverge)
    Probe.Bit = Bits.try_emplace(Index, Bits.size()).first->second;
  S.Decision = Probe;
}

void Planner::addBitCounters() {
  Result.Bits = Bits.size();
  Result.FirstBitCounter = Tab.addCounters(Result.Bits);
  for (auto [Index, Bit] : Bits)
    Tab.addTerms(Tab.Sites[Index].FirstValue + DivergentWarps, {{Result.FirstBitCounter + Bit, 1}});
}
