//===- Loops.cpp - Where lanes enter and leave a twin's loops -------------===//

#include "device/Loops.h"
#include "device/Twin.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace warptally;

void warptally::addLoopBorders(Function &F) {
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
