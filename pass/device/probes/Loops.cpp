//===- Loops.cpp - Where lanes enter and leave a twin's loops -------------===//

#include "device/probes/Loops.h"
#include "device/Twin.h"
#include "device/probes/ProbeLibrary.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace warptally;

/// The back end's passes give each way out of a loop an empty block. Without those, it shows where
/// several lead to one place.
static void dropEmptyExits(Function &F) {
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  SmallSetVector<BasicBlock *, 8> Empty;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    for (BasicBlock *Exit : Exits)
      if (BasicBlock *Next = Exit->getSingleSuccessor(); Exits.size() > 1 && Next &&
                                                         !Loops.isLoopHeader(Next) &&
                                                         Exit->getFirstNonPHIIt()->isTerminator())
        Empty.insert(Exit);
  }
  for (BasicBlock *Exit : Empty)
    TryToSimplifyUncondBranchFromEmptyBlock(Exit);
}

void warptally::addLoopBorders(Function &F) {
  EliminateUnreachableBlocks(F);
  dropEmptyExits(F);
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
    if (!L->isOutermost())
      formDedicatedExitBlocks(L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  }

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

std::vector<Instruction *> warptally::waysOutOf(const Cycle &Outer) {
  std::vector<Instruction *> Ways;
  SmallVector<BasicBlock *> Exits;
  Outer.getExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    Ways.push_back(Exit->getTerminator());
  for (BasicBlock *Block : Outer.blocks())
    for (Instruction &I : *Block)
      if (endsThread(I))
        Ways.push_back(&I);
  return Ways;
}

std::vector<Instruction *> warptally::waysOutOf(Function &F) {
  std::vector<Instruction *> Ways;
  for (Instruction &I : instructions(F))
    if (isa<ReturnInst>(I) || endsThread(I))
      Ways.push_back(&I);
  return Ways;
}

void warptally::keepProbedLoopsRolled(const DominatorTree &DT) {
  LoopInfo Loops(DT);
  auto IsProbe = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && ProbeLibrary::isProbe(Call->getCalledFunction());
  };
  for (Loop *L : Loops.getLoopsInPreorder())
    if (L->isInnermost() &&
        any_of(L->blocks(), [&](const BasicBlock *Block) { return any_of(*Block, IsProbe); }))
      L->setLoopAlreadyUnrolled();
}
