//===- Flow.cpp - Which lanes reach each part of a function ---------------===//

#include "device/facts/Flow.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace warptally;

Flow::Flow(const Clone &C, const DominatorTree &DT, const LoopInfo &Loops, Variation &Varies,
           Hazards &Risks)
    : DT(DT), Loops(Loops), Varies(Varies) {
  ReversePostOrderTraversal<const Function *> Order(C.F);
  DenseMap<const Loop *, BlockList> OwnBlocks;
  for (const BasicBlock *Block : Order) {
    Hazard &Worst = Blocks[Block].Worst;
    for (const Instruction &I : *Block)
      Worst = std::max(Worst, Risks.of(I));
    OwnBlocks[Loops.getLoopFor(Block)].push_back(Block);
  }
  // What lies between a block and its dominator is earlier, or in an inner loop.
  SmallVector<Loop *, 4> Nests = Loops.getLoopsInPreorder();
  Nests.insert(Nests.begin(), nullptr);
  do {
    SameLanes = {};
    for (const BasicBlock *Block : Order)
      SameLanes.insert(Block);
    for (const Loop *L : reverse(Nests)) {
      for (const BasicBlock *Block : drop_begin(OwnBlocks[L]))
        link(*Block);
      if (L)
        linkLoop(*L);
    }
  } while (findMixedLoops(Risks));
  for (const BasicBlock *Block : Order)
    assignCohorts(*Block, C.isKernel(), Risks);
}

/// Returns whether there are new ones.
bool Flow::findMixedLoops(Hazards &Risks) {
  size_t Known = Mixed.size();
  for (const Loop *L : Loops)
    for (const BasicBlock *Block : L->blocks())
      if (Blocks.at(Block).Worst >= Hazard::Meeting &&
          rhythmByLinks(*Block, *L) == Rhythm::Irregular &&
          any_of(*Block, [&](const Instruction &I) { return Risks.mayGatherLanes(I); }))
        Mixed.insert(L);
  return Mixed.size() > Known;
}

bool Flow::isInMixedLoop(const BasicBlock &Block) const {
  const Loop *L = Loops.getLoopFor(&Block);
  return L && Mixed.contains(L->getOutermostLoop());
}

bool Flow::mayDiverge(const BasicBlock &Block) const {
  return Varies.mayDiverge(Block) || (isInMixedLoop(Block) && !Block.getUniqueSuccessor());
}

bool Flow::decidesForAll(const BasicBlock *Decider, const BasicBlock *From) const {
  return SameLanes.isEquivalent(Decider, From) && !mayDiverge(*Decider);
}

void Flow::link(const BasicBlock &Block) {
  const BasicBlock *From = DT.getNode(&Block)->getIDom()->getBlock();
  for (const Loop *L = nullptr; (L = Loops.getLoopFor(From)) && !L->contains(&Block);)
    From = L->getLoopPreheader();

  SmallSetVector<const BasicBlock *, 16> Region;
  Region.insert(&Block);
  for (size_t Next = 0; Next < Region.size(); ++Next)
    for (const BasicBlock *Earlier : predecessors(Region[Next]))
      if (Earlier != From)
        Region.insert(Earlier);

  BlockFacts &Own = Blocks[&Block];
  Own.From = From;
  Own.Gets = Share::Unknown;
  Own.Between.assign(std::next(Region.begin()), Region.end());
  Own.Deciders.clear();
  for (const BasicBlock *Each : concat<const BasicBlock *const>(ArrayRef(From), Own.Between))
    if (any_of(successors(Each), [&](const BasicBlock *To) { return !Region.contains(To); }))
      Own.Deciders.push_back(Each);
  if (all_of(Own.Deciders, [&](const BasicBlock *Each) { return decidesForAll(Each, From); })) {
    Own.Gets = Own.Deciders.empty() ? Share::All : Share::AllOrNone;
    SameLanes.unionSets(From, &Block);
  } else if (Own.Between.empty()) {
    Own.Gets = Share::OneSide;
  }
}

void Flow::linkLoop(const Loop &L) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  const BasicBlock *Header = L.getHeader();
  if (L.getLoopLatch() && SameLanes.isEquivalent(L.getLoopLatch(), Header) &&
      all_of(Exiting, [&](const BasicBlock *Each) { return decidesForAll(Each, Header); }))
    SameLanes.unionSets(L.getLoopPreheader(), Header);
}

bool Flow::leavesTogether(const Loop &L) const {
  return SameLanes.isEquivalent(L.getLoopPreheader(), L.getHeader());
}

bool Flow::regroupsAfter(const Loop &L) const {
  return Regular.contains(&L) && (leavesTogether(L) || L.getUniqueExitBlock());
}

/// Whether lanes that passed \p From may wait for a loop around \p Block, or in it.
bool Flow::maySpinIn(const BasicBlock &Block, const BasicBlock &From) const {
  const Loop *L = Loops.getLoopFor(&Block);
  return L && !(haveSameLanes(Block, From) &&
                haveSameLanes(Block, *L->getOutermostLoop()->getLoopPreheader()));
}

/// Whether the lanes that leave \p From go through \p Region as its branches alone would have it.
bool Flow::isCalm(ArrayRef<const BasicBlock *> Region, const BasicBlock &From) const {
  return all_of(Region, [&](const BasicBlock *Block) {
    Hazard Worst = Blocks.at(Block).Worst;
    if (Worst == Hazard::None || Worst == Hazard::Unknown)
      return Worst == Hazard::None;
    return (Worst == Hazard::Poll && !maySpinIn(*Block, From)) ||
           (endsWhole(From) && SameLanes.isEquivalent(Block, &From));
  });
}

/// Whether each lane goes one way at \p Decider for as long as it stays in \p L.
static bool isSettledIn(const BasicBlock &Decider, const Loop &L) {
  const auto *Branch = dyn_cast<BranchInst>(Decider.getTerminator());
  return Branch && (L.isLoopInvariant(Branch->getCondition()) || L.isLoopExiting(&Decider));
}

Rhythm Flow::rhythmByLinks(const BasicBlock &Block, const Loop &L) const {
  Rhythm Found = Rhythm::EveryTrip;
  for (const BasicBlock *At = &Block; At != L.getHeader();) {
    if (const Loop *Inner = Loops.getLoopFor(At); Inner->getHeader() == At) {
      if (!leavesTogether(*Inner))
        return Rhythm::Irregular;
      At = Inner->getLoopPreheader();
      continue;
    }
    const BlockFacts &Own = Blocks.at(At);
    bool IsSettled =
        all_of(Own.Deciders, [&](const BasicBlock *Each) { return isSettledIn(*Each, L); });
    if (Own.Gets == Share::Unknown || (Own.Gets == Share::OneSide && !IsSettled))
      return Rhythm::Irregular;
    // Branches between may lead a trip to another decider than the last one met.
    if (!IsSettled || (!Own.Deciders.empty() && !Own.Between.empty()))
      Found = Rhythm::Steady;
    At = Own.From;
  }
  return Found;
}

Rhythm Flow::rhythmOf(const BasicBlock &Block, const Loop &L) const {
  return Regular.contains(&L) ? rhythmByLinks(Block, L) : Rhythm::Irregular;
}

void Flow::assignCohorts(const BasicBlock &Block, bool IsKernel, Hazards &Risks) {
  BlockFacts &Own = Blocks[&Block];
  bool IsWhole = IsKernel && Block.isEntryBlock();
  Own.FirstCohort = Cohorts++;
  if (const Loop *L = Loops.getLoopFor(&Block); L && L->getHeader() == &Block) {
    if (L->getLoopLatch() && rhythmByLinks(*L->getLoopLatch(), *L) != Rhythm::Irregular &&
        isCalm(L->getBlocks(), *L->getLoopPreheader())) {
      Regular.insert(L);
      IsWhole = endsWhole(*L->getLoopPreheader());
    }
  } else if (Own.Gets != Share::Unknown && isCalm(Own.Between, *Own.From)) {
    IsWhole = endsWhole(*Own.From);
    if (Own.Gets == Share::All)
      Own.FirstCohort = cohortAt(*Own.From->getTerminator());
  }
  if (Own.Worst >= Hazard::Meeting) {
    for (const Instruction &I : Block) {
      Hazard Risk = Risks.of(I);
      if (Risk == Hazard::Unknown || (Risk == Hazard::Meeting && !IsWhole)) {
        Own.Later.emplace_back(&I, Cohorts++);
        IsWhole = isBlockBarrier(I);
      }
    }
  }
  Own.EndsWhole = IsWhole;
}

unsigned Flow::cohortAt(const Instruction &I) const {
  const BlockFacts &Own = Blocks.at(I.getParent());
  const auto *Next =
      partition_point(Own.Later, [&](const auto &Each) { return Each.first->comesBefore(&I); });
  return Next == Own.Later.begin() ? Own.FirstCohort : std::prev(Next)->second;
}

bool Flow::isFromSameTrip(const BasicBlock &Origin, const BasicBlock &Block) const {
  for (const Loop *L = Loops.getLoopFor(&Origin); L && !L->contains(&Block); L = L->getParentLoop())
    if (!leavesTogether(*L))
      return false;
  return !isInMixedLoop(Origin);
}

bool Flow::isUniformAt(const Value *V, const BasicBlock &Block) const {
  const auto *I = dyn_cast<Instruction>(V);
  return Varies.isUniform(V) && (!I || isFromSameTrip(*I->getParent(), Block));
}
