//===- Plan.cpp - Which probes a twin gets, and what their counters mean --===//

#include "abi/abi.h"
#include "device/Governors.h"
#include "device/Loops.h"
#include "device/Planner.h"
#include "device/ptxas/Prediction.h"
#include "device/traffic/Locals.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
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
  append_range(Details.Loc.Frames, Current->CalledFrom.Frames);
  return Tab.addSite(std::move(Details));
}

unsigned Planner::addCounter(TallySet *Tallies) {
  unsigned Counter = Tab.addCounter();
  if (Tallies)
    Tallies->Tallies.push_back({Counter, std::nullopt});
  return Counter;
}

Passage Planner::addPassage(TallySet *Tallies) {
  return {addCounter(Tallies), addCounter(Tallies), std::nullopt};
}

void Planner::addPassageTerms(unsigned FirstValue, const Passage &P, const TallySet *Tallies) {
  Tab.addTerm(FirstValue + Executions, P.Executions, 1);
  Tab.addTerm(FirstValue + Lanes, P.Lanes, Tallies ? 1 : -1);
  if (!Tallies)
    Tab.addTerm(FirstValue + Lanes, P.Executions, WT_WARP_SIZE);
}

void Planner::planDecision(Segment &S, Instruction &Decision) {
  unsigned Index = addSite(Site::Branch, Files.locateNear(Decision));
  DecisionSite[Decision.getParent()] = Index;
  unsigned First = Tab.Sites[Index].FirstValue;
  Tab.addTerm(First + Executions, S.Counts.Executions, 1);
  auto [Known, IsNew] = KnownDecisions.try_emplace({S.Tallies, Index});
  if (IsNew) {
    unsigned Warps = Known->second = addCounter(S.Tallies);
    if (S.Tallies)
      S.Tallies->Tallies.back().WarpCounter = Warps = Tab.addCounter();
    Tab.addTerm(First + Divergent, Known->second, 1);
    Tab.addTerm(First + DivergentWarps, Warps, 1);
  }
  S.Divergent = Known->second;
}

/// A predicated condition runs as often as the segment that it lies in, or is closest to.
void Planner::planPredicated(const BasicBlock &Block, ArrayRef<Segment> Segments) {
  for (auto [I, Loc] : Conditions.predicatedIn(Block)) {
    const Segment *Own = &Segments.front();
    for (const Segment &S : Segments)
      if (!I->comesBefore(S.Start))
        Own = &S;
    unsigned Index = addSite(Site::Predicated, Files.locate(Loc));
    Tab.addTerm(Tab.Sites[Index].FirstValue, Own->Counts.Executions, 1);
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

void Planner::planBlock(BasicBlock &Block, ArrayRef<Stretch> Parts, TallySet *Tallies) {
  std::vector<Segment> &Segments = Result.Segments.back();
  size_t FirstSegment = Segments.size();
  Cuts Cut(Block);
  unsigned Index = BlockIndex.at(&Block);
  for (auto [Number, Part] : enumerate(Parts)) {
    if (Cut.last()->comesBefore(Part.Start))
      break; // Nothing gets past a call that doesn't return.
    bool IsLast = Number + 1 == Parts.size();
    Instruction *End = endOf(Part, IsLast ? nullptr : &Parts[Number + 1], Cut);
    Segment S = {Part.Start, End, Tallies, addPassage(Tallies), {}, {}, std::nullopt};
    if (Number == 0)
      addPassageTerms(Tab.Blocks[Index].FirstValue, S.Counts, Tallies);
    planAccesses(S, Part.Accesses, Cut);
    for (auto [I, Reason] : Part.Unmeasured) {
      Site Details;
      Details.Reason = Reason;
      unsigned Unmeasured = addSite(Site::Unmeasured, Files.locateNear(*I), Details);
      Tab.addTerm(Tab.Sites[Unmeasured].FirstValue, S.Counts.Executions, 1);
    }
    if (IsLast && isDecision(*End))
      planDecision(S, *End);
    Segments.push_back(std::move(S));
  }
  if (Segments.size() > FirstSegment)
    planPredicated(Block, ArrayRef(Segments).drop_front(FirstSegment));
}

void Planner::linkBlocks(const Clone &C, const CycleInfo &Cycles) {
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

void Planner::planClone(const Clone &C) {
  addLoopBorders(*C.F);
  FAM.invalidate(*C.F, PreservedAnalyses::none());
  Current = &C;
  Result.Segments.emplace_back();
  CycleInfo Cycles;
  Cycles.compute(*C.F);
  markLocalMemory(*C.F, Cycles, Optimized);
  DenseMap<const Cycle *, TallySet *> LoopTallies;
  if (C.isKernel())
    for (const Cycle *Outer : Cycles.toplevel_cycles())
      LoopTallies[Outer] = &Result.TallySets.emplace_back(TallySet{{}, waysOutOf(*Outer)});

  BlockTraffic Blocks;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(C.F)) {
    if (isWorthCounting(*Block, Cycles))
      BlockIndex[Block] = Tab.addBlock(countInstructions(*Block));
    Blocks[Block] = findStretches(*Block, T);
  }
  if (Optimized)
    predictPtxas(Blocks, SharedLayout(T, *C.F), FAM.getResult<DominatorTreeAnalysis>(*C.F),
                 evolution());
  for (const auto &[Block, Parts] : Blocks)
    if (BlockIndex.contains(Block))
      planBlock(*Block, Parts,
                C.isKernel() ? LoopTallies.lookup(Cycles.getTopLevelParentCycle(Block))
                             : &Result.TallySets.front());
  linkBlocks(C, Cycles);
}

Plan Planner::run() {
  Result.TallySets.emplace_back();
  for (const Clone &C : T.Clones)
    planClone(C);
  if (T.Clones.size() > 1)
    for (Instruction &I : instructions(T.kernel()))
      if (isa<ReturnInst>(I) || endsThread(I))
        Result.TallySets.front().FlushBefore.push_back(&I);
  return std::move(Result);
}

Plan warptally::planProbes(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions,
                           bool Optimized, FunctionAnalysisManager &FAM) {
  return Planner(T, Tab, Files, Conditions, Optimized, FAM).run();
}
