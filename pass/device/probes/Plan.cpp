//===- Plan.cpp - Which probes a twin gets, and what their counters mean --===//

#include "device/Governors.h"
#include "device/probes/Inlining.h"
#include "device/probes/Loops.h"
#include "device/probes/Planner.h"
#include "device/probes/Tallies.h"
#include "device/ptxas/Prediction.h"
#include "device/traffic/Locals.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

/// Roughly how many machine instructions the block will have.
static unsigned countInstructions(const BasicBlock &Block) {
  return count_if(Block, [](const Instruction &I) {
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
    const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (I.isTerminator())
      return isDecision(I);
    return !isa<PHINode, AllocaInst, FreezeInst, AddrSpaceCastInst, BitCastInst, ZExtInst, SExtInst,
                TruncInst, ExtractElementInst, InsertElementInst, ExtractValueInst,
                InsertValueInst>(I) &&
           !(Intrinsic && Intrinsic->isAssumeLikeIntrinsic()) &&
           !(GEP && GEP->hasAllConstantIndices());
  });
}

unsigned Planner::addSite(Site::Kinds Kind, Location Loc, Site Details) {
  Details.Kind = Kind;
  Details.Loc = std::move(Loc);
  append_range(Details.Loc.Frames, Now->C.CalledFrom.Frames);
  return Tab.addSite(std::move(Details));
}

void Planner::addPassageTerms(unsigned FirstValue, const Passage &P) {
  Tab.addTerms(FirstValue + Executions, P.Executions);
  Tab.addTerms(FirstValue + Lanes, P.Lanes);
}

/// A predicated condition runs as often as the segment that it lies in, or is closest to.
void Planner::planPredicated(const BasicBlock &Block, ArrayRef<Segment> Segments,
                             ArrayRef<Passage> Counts) {
  for (auto [I, Loc] : Conditions.predicatedIn(Block)) {
    size_t Own = 0;
    for (auto [Number, S] : enumerate(Segments))
      if (!I->comesBefore(S.Start))
        Own = Number;
    unsigned Index = addSite(Site::Predicated, Files.locate(Loc));
    Tab.addTerms(Tab.Sites[Index].FirstValue, Counts[Own].Executions);
  }
}

/// Where a stretch's counts go: ahead of whatever may end the thread, or else as late as is safe.
static Instruction *endOf(const Stretch &Part, const Stretch *Next, const Cuts &Cut) {
  for (Instruction *I = Part.Start; I != Cut.last() && I; I = I->getNextNode()) {
    if (Next && I == Next->Start)
      return Cut.after(*I->getPrevNode());
    if (endsThread(*I))
      return I;
  }
  return Cut.last();
}

/// Probes measure the lanes that call them, so those of \p Part go ahead of an end at which lanes
/// may meet or part, if there is a cut.
void Planner::keepLanesOf(Segment &S, const Stretch &Part, const Cuts &Cut) const {
  const Facts *Known = Now->Known.get();
  if (!Part.Last || !Part.Last->comesBefore(S.End) ||
      (Known && Known->Lanes.cohortAt(*S.Start) == Known->Lanes.cohortAt(*S.End)))
    return;
  Instruction *Early = Cut.before(*Part.Last);
  S.EndsLate = Early->comesBefore(S.Start) ||
               any_of(Part.Accesses, [&](const Access &A) { return Early->comesBefore(A.Inst); });
  if (!S.EndsLate)
    S.End = Early;
}

void Planner::planBlock(BasicBlock &Block, ArrayRef<Stretch> Parts) {
  std::vector<Segment> &Segments = own().Segments;
  std::vector<Passage> AllCounts;
  Cuts Cut(Block);
  for (auto [Number, Part] : enumerate(Parts)) {
    if (Cut.last()->comesBefore(Part.Start))
      break; // Nothing gets past a call that doesn't return.
    bool IsLast = Number + 1 == Parts.size();
    Segment S;
    S.Start = Part.Start;
    S.End = endOf(Part, IsLast ? nullptr : &Parts[Number + 1], Cut);
    keepLanesOf(S, Part, Cut);
    S.BeginsBlock = Number == 0;
    S.Depth = Now->Cycles.getCycleDepth(&Block);
    S.FlushIndex = Now->FlushIndex.lookup(Now->Cycles.getTopLevelParentCycle(&Block));
    const Passage &Counts = AllCounts.emplace_back(planPassage(S, AllCounts));
    if (Number == 0)
      addPassageTerms(Tab.Blocks[BlockIndex.at(&Block)].FirstValue, Counts);
    planAccesses(S, Counts, Part.Accesses, Cut);
    for (auto [I, Reason] : Part.Unmeasured) {
      Site Details;
      Details.Reason = Reason;
      unsigned Unmeasured = addSite(Site::Unmeasured, Files.locateNear(*I), Details);
      Tab.addTerms(Tab.Sites[Unmeasured].FirstValue, Counts.Executions);
    }
    if (IsLast && isDecision(*S.End))
      planDecision(S, Counts);
    Segments.push_back(std::move(S));
  }
  if (!AllCounts.empty())
    planPredicated(Block, ArrayRef(Segments).take_back(AllCounts.size()), AllCounts);
}

void Planner::linkBlocks() {
  const Clone &C = Now->C;
  const CycleInfo &Cycles = Now->Cycles;
  Governors Govern(*C.F, Cycles);
  const auto *Call = cast_or_null<Instruction>(C.Call);
  for (const BasicBlock &Each : *C.F) {
    auto Own = BlockIndex.find(&Each);
    if (Own == BlockIndex.end())
      continue;
    const Cycle *Loop = Cycles.getCycle(&Each);
    if (auto Decision = DecisionSite.find(&Each); Loop && Decision != DecisionSite.end())
      Tab.Sites[Decision->second].LeavesLoop |=
          any_of(successors(&Each), [Loop](const BasicBlock *To) { return !Loop->contains(To); });
    Block &Entry = Tab.Blocks[Own->second];
    const BasicBlock *Parent = Govern.parentOf(Each);
    if (Parent)
      for (const BasicBlock *Decider : Govern.between(*Parent, Each))
        if (auto Found = DecisionSite.find(Decider); Found != DecisionSite.end())
          Entry.Governors.insert(Found->second);
    if (!Parent && Call)
      Parent = Call->getParent();
    if (auto Found = BlockIndex.find(Parent); Found != BlockIndex.end())
      Entry.Parent = Found->second;
  }
}

/// A block that does nothing matters only as the measure of how many lanes enter a loop.
static bool isWorthCounting(const BasicBlock &Block, const CycleInfo &Cycles) {
  const BasicBlock *Next = Block.getSingleSuccessor();
  const Cycle *Entered = Next ? Cycles.getCycle(Next) : nullptr;
  return countInstructions(Block) > 0 || (Entered && !Entered->contains(&Block));
}

static bool isNatural(const Cycle *Loop) {
  return Loop->isReducible() && Loop->getCyclePreheader() && all_of(Loop->children(), isNatural);
}

void Planner::planClone(const Clone &C) {
  addLoopBorders(*C.F);
  FAM.invalidate(*C.F, PreservedAnalyses::none());
  Progress Own(C);
  Now = &Own;
  Result.Functions.emplace_back();
  Own.Cycles.compute(*C.F);
  markLocalMemory(*C.F, Own.Cycles, Optimized);
  own().Flushes.emplace_back().Before = waysOutOf(*C.F);
  for (const Cycle *Outer : Own.Cycles.toplevel_cycles()) {
    Own.FlushIndex[Outer] = own().Flushes.size();
    own().Flushes.emplace_back().Before = waysOutOf(*Outer);
  }

  BlockTraffic Blocks;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(C.F)) {
    if (isWorthCounting(*Block, Own.Cycles))
      BlockIndex[Block] = Tab.addBlock(countInstructions(*Block));
    Blocks[Block] = findStretches(*Block, T);
  }
  if (Optimized)
    predictPtxas(Blocks, SharedLayout(T, *C.F), FAM.getResult<DominatorTreeAnalysis>(*C.F),
                 FAM.getResult<ScalarEvolutionAnalysis>(*C.F));
  if (!isOracle() && all_of(Own.Cycles.toplevel_cycles(), isNatural))
    Own.Known = std::make_unique<Facts>(T, C, Risks);
  findWays();
  for (const auto &[Block, Parts] : Blocks)
    if (BlockIndex.contains(Block))
      planBlock(*Block, Parts);
  linkBlocks();
  Result.MayCall &= mayCallProbes(T, C, Own.Cycles, Own.Known ? &Own.Known->Lanes : nullptr);
  Now = nullptr;
}

Plan Planner::run() {
  for (const Clone &C : T.Clones)
    planClone(C);
  addMeterCounters();
  addBitCounters();
  for (auto [Block, Decision] : DecisionSite)
    Result.Index.Sites[Block->getTerminator()].insert(Decision);
  Result.Index.Blocks = std::move(BlockIndex);
  if (!isOracle())
    for (FunctionPlan &Each : Result.Functions)
      tallyCosts(Each, Result.Meters);
  return std::move(Result);
}

Plan warptally::planProbes(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions,
                           bool Optimized, FunctionAnalysisManager &FAM) {
  return Planner(T, Tab, Files, Conditions, Optimized, FAM).run();
}
