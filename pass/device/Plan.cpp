//===- Plan.cpp - Which probes a twin gets, and what their counters mean --===//

#include "device/Plan.h"
#include "abi/abi.h"
#include "device/Governors.h"
#include "device/SharedMerging.h"
#include "device/Stretches.h"
#include "support/Names.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned SectorBytes = 32, WordBytes = 4;
/// Probes wait until this many can run together, so that the loads before them still overlap. Any
/// more would keep too many addresses in registers.
static constexpr size_t BatchSize = 8;
/// How many earlier probes to try when looking for one that an access can share.
static constexpr size_t SharingWindow = 64;

unsigned warptally::expectedIdeal(const Access &A) {
  return A.Where == Space::Global ? A.Size * WT_WARP_SIZE / SectorBytes
                                  : divideCeil(A.Size, WordBytes);
}

/// Whether the two always cost the same: moving every lane by whole sectors changes no count, and
/// moving them by whole elements only rotates the banks.
static bool costTheSame(const Access &A, const Access &B, ScalarEvolution &SE) {
  if (A.Where != B.Where || A.Size != B.Size)
    return false;
  if (A.Where != Space::Global && A.Size > WordBytes && A.What != B.What)
    return false;
  std::optional<int64_t> Distance = distanceBetween(A, B, SE);
  int64_t Period = A.Where == Space::Shared ? std::max(A.Size, WordBytes) : SectorBytes;
  return Distance && *Distance % Period == 0;
}

static std::vector<SmallVector<Access, 2>> groupByCost(ArrayRef<Access> Accesses,
                                                       ScalarEvolution &SE) {
  std::vector<SmallVector<Access, 2>> Groups;
  for (const Access &A : Accesses) {
    auto Recent = MutableArrayRef(Groups).take_back(SharingWindow);
    auto *Same = find_if(Recent, [&](auto &Group) { return costTheSame(A, Group.front(), SE); });
    (Same == Recent.end() ? Groups.emplace_back() : *Same).push_back(A);
  }
  return Groups;
}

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

/// Gives each loop a block before it, where its lanes are counted as they enter, and each way out
/// of an outermost loop a block of its own, for the flush.
static void addLoopBorders(Function &F) {
  EliminateUnreachableBlocks(F);
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);

  CycleInfo Cycles;
  Cycles.compute(F);
  for (const Cycle *Outer : Cycles.toplevel_cycles()) {
    SmallVector<BasicBlock *> Exits;
    Outer->getExitBlocks(Exits);
    for (BasicBlock *Exit : Exits) {
      SmallSetVector<BasicBlock *, 4> Leaving;
      for (BasicBlock *From : predecessors(Exit))
        if (Outer->contains(From))
          Leaving.insert(From);
      SplitBlockPredecessors(Exit, Leaving.getArrayRef(), ".left");
    }
  }
}

namespace {

class Planner {
public:
  Planner(Twin &T, Table &Tab, Sources &Files, bool Optimized)
      : T(T), Tab(Tab), Files(Files), Merging(T), Optimized(Optimized) {}
  Plan run(FunctionAnalysisManager &FAM);

private:
  void planClone(const Clone &C, ScalarEvolution &SE);
  void planBlock(BasicBlock &Block, TallySet *Tallies, ScalarEvolution &SE);
  void planAccesses(Segment &S, ArrayRef<Access> Accesses, const Cuts &Cut, ScalarEvolution &SE);
  void planProbe(Segment &S, ArrayRef<Access> Group, Space Where, Instruction *Before);
  void planStrays(Segment &S, ArrayRef<Access> Group);
  void planDecision(Segment &S, Instruction &Decision);
  void linkBlocks(const Clone &C, const CycleInfo &Cycles);

  unsigned addSite(Site::Kinds Kind, const Instruction &I, Site Details = {});
  unsigned addCounter(TallySet *Tallies);
  Passage addPassage(TallySet *Tallies) { return {addCounter(Tallies), addCounter(Tallies)}; }
  void addPassageTerms(unsigned FirstValue, Passage P, const TallySet *Tallies);

  Twin &T;
  Table &Tab;
  Sources &Files;
  SharedMerging Merging;
  bool Optimized;

  Plan Result;
  const Clone *Current = nullptr;
  DenseMap<const BasicBlock *, unsigned> BlockIndex, DecisionSite;
  /// Probes that feed the same sites from the same loop use the same tallies and example.
  std::map<std::pair<const TallySet *, std::vector<unsigned>>, MemoryProbe> KnownProbes;
  std::map<std::pair<const TallySet *, unsigned>, unsigned> KnownDecisions;
};

} // namespace

unsigned Planner::addSite(Site::Kinds Kind, const Instruction &I, Site Details) {
  Details.Kind = Kind;
  Details.Loc = Files.locateNear(I);
  append_range(Details.Loc.Frames, Current->CalledFrom.Frames);
  return Tab.addSite(std::move(Details));
}

unsigned Planner::addCounter(TallySet *Tallies) {
  unsigned Counter = Tab.addCounter();
  if (Tallies)
    Tallies->Tallies.push_back({Counter, std::nullopt});
  return Counter;
}

void Planner::addPassageTerms(unsigned FirstValue, Passage P, const TallySet *Tallies) {
  Tab.addTerm(FirstValue + Executions, P.Executions, 1);
  Tab.addTerm(FirstValue + Lanes, P.Lanes, Tallies ? 1 : -1);
  if (!Tallies)
    Tab.addTerm(FirstValue + Lanes, P.Executions, WT_WARP_SIZE);
}

void Planner::planProbe(Segment &S, ArrayRef<Access> Group, Space Where, Instruction *Before) {
  std::vector<unsigned> Sites;
  for (const Access &A : Group) {
    Site Details;
    Details.Where = Where;
    Details.What = A.What;
    Details.Size = A.Size;
    if (A.Variable)
      Details.Variable = variableNameOf(A.Variable->getName());
    Sites.push_back(addSite(Site::Memory, *A.Inst, Details));
  }
  sort(Sites);

  auto [Known, IsNew] = KnownProbes.try_emplace({S.Tallies, Sites});
  if (IsNew) {
    Known->second.Ideal = addCounter(S.Tallies);
    Known->second.Excess = addCounter(S.Tallies);
    Known->second.Example = Tab.addExample();
  }
  MemoryProbe P = Known->second;
  P.Target = Group.front();
  P.Target.Where = Where;
  P.Before = Before;
  if (Group.front().Where == Space::Generic)
    P.Subset = addPassage(S.Tallies);
  S.Probes.push_back(P);

  Passage Requests = P.Subset.value_or(S.Counts);
  for (unsigned Index : Sites) {
    unsigned First = Tab.Sites[Index].FirstValue;
    Tab.Sites[Index].Examples.insert(P.Example);
    addPassageTerms(First, Requests, S.Tallies);
    if (IsNew)
      Tab.addTerm(First + Transactions, P.Excess, 1);
    for (unsigned Value : {First + Transactions, First + IdealTransactions}) {
      if (IsNew)
        Tab.addTerm(Value, P.Ideal, S.Tallies ? 1 : -1);
      if (!S.Tallies)
        Tab.addTerm(Value, Requests.Executions, int(expectedIdeal(P.Target)));
    }
  }
}

void Planner::planStrays(Segment &S, ArrayRef<Access> Group) {
  unsigned Counter = addCounter(S.Tallies);
  S.Strays.emplace_back(Group.front().Pointer, Counter);
  Site Details;
  Details.Reason = "local or constant memory";
  for (const Access &A : Group)
    Tab.addTerm(Tab.Sites[addSite(Site::Unmeasured, *A.Inst, Details)].FirstValue, Counter, 1);
}

void Planner::planAccesses(Segment &S, ArrayRef<Access> Accesses, const Cuts &Cut,
                           ScalarEvolution &SE) {
  std::vector<SmallVector<Access, 2>> Groups = groupByCost(Accesses, SE);
  for (auto [Index, Group] : enumerate(Groups)) {
    size_t BatchEnd = alignTo(Index + 1, BatchSize);
    Instruction *Before =
        BatchEnd < Groups.size() ? Cut.after(*Groups[BatchEnd - 1].front().Inst) : S.End;
    if (S.End->comesBefore(Before))
      Before = S.End;
    if (Group.front().Where != Space::Generic) {
      planProbe(S, Group, Group.front().Where, Before);
      continue;
    }
    planProbe(S, Group, Space::Global, Before);
    planProbe(S, Group, Space::Shared, Before);
    planStrays(S, Group);
  }
}

void Planner::planDecision(Segment &S, Instruction &Decision) {
  unsigned Index = addSite(Site::Branch, Decision);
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

void Planner::planBlock(BasicBlock &Block, TallySet *Tallies, ScalarEvolution &SE) {
  Cuts Cut(Block);
  std::vector<Stretch> Parts = findStretches(Block, T);
  unsigned Index = BlockIndex[&Block] = Tab.addBlock(countInstructions(Block));
  for (auto [Number, Part] : enumerate(Parts)) {
    if (Cut.last()->comesBefore(Part.Start))
      break; // Nothing gets past a call that doesn't return.
    bool IsLast = Number + 1 == Parts.size();
    Instruction *End = endOf(Part, IsLast ? nullptr : &Parts[Number + 1], Cut);
    Segment S = {Part.Start, End, Tallies, addPassage(Tallies), {}, {}, std::nullopt};
    if (Number == 0)
      addPassageTerms(Tab.Blocks[Index].FirstValue, S.Counts, Tallies);
    if (Optimized)
      Merging.merge(Part.Accesses, SE);
    planAccesses(S, Part.Accesses, Cut, SE);
    for (auto [I, Reason] : Part.Unmeasured) {
      Site Details;
      Details.Reason = Reason;
      unsigned Unmeasured = addSite(Site::Unmeasured, *I, Details);
      Tab.addTerm(Tab.Sites[Unmeasured].FirstValue, S.Counts.Executions, 1);
    }
    if (IsLast && isDecision(*End))
      planDecision(S, *End);
    Result.Segments.back().push_back(std::move(S));
  }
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

static TallySet talliesOfLoop(const Cycle &Outer) {
  TallySet Set;
  SmallVector<BasicBlock *> Exits;
  Outer.getExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    Set.FlushBefore.push_back(Exit->getTerminator());
  for (BasicBlock *Block : Outer.blocks())
    for (Instruction &I : *Block)
      if (endsThread(I))
        Set.FlushBefore.push_back(&I);
  return Set;
}

void Planner::planClone(const Clone &C, ScalarEvolution &SE) {
  Current = &C;
  Result.Segments.emplace_back();
  CycleInfo Cycles;
  Cycles.compute(*C.F);
  DenseMap<const Cycle *, TallySet *> LoopTallies;
  if (C.isKernel())
    for (const Cycle *Outer : Cycles.toplevel_cycles())
      LoopTallies[Outer] = &Result.TallySets.emplace_back(talliesOfLoop(*Outer));

  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(C.F))
    if (isWorthCounting(*Block, Cycles))
      planBlock(*Block,
                C.isKernel() ? LoopTallies.lookup(Cycles.getTopLevelParentCycle(Block))
                             : &Result.TallySets.front(),
                SE);
  linkBlocks(C, Cycles);
}

Plan Planner::run(FunctionAnalysisManager &FAM) {
  Result.TallySets.emplace_back();
  for (const Clone &C : T.Clones) {
    addLoopBorders(*C.F);
    FAM.invalidate(*C.F, PreservedAnalyses::none());
    planClone(C, FAM.getResult<ScalarEvolutionAnalysis>(*C.F));
  }
  if (T.Clones.size() > 1)
    for (Instruction &I : instructions(T.kernel()))
      if (isa<ReturnInst>(I) || endsThread(I))
        Result.TallySets.front().FlushBefore.push_back(&I);
  return std::move(Result);
}

Plan warptally::planProbes(Twin &T, Table &Tab, Sources &Files, bool Optimized,
                           FunctionAnalysisManager &FAM) {
  return Planner(T, Tab, Files, Optimized).run(FAM);
}
