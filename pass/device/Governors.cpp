//===- Governors.cpp - Which branches turn lanes away from a block --------===//

#include "device/Governors.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace warptally;

Governors::Governors(Function &F, const CycleInfo &Cycles) : Cycles(Cycles), DT(F), PDT(F) {
  for (const BasicBlock &Decider : F) {
    const DomTreeNode *Join = PDT.getNode(&Decider)->getIDom();
    for (const BasicBlock *Side : successors(&Decider))
      for (const DomTreeNode *Node = PDT.getNode(Side); Node && Node != Join;
           Node = Node->getIDom())
        Deciders[Node->getBlock()].push_back(&Decider);
  }
}

const BasicBlock *Governors::parentOf(const BasicBlock &Block) const {
  const Cycle *Loop = Cycles.getCycle(&Block);
  for (const DomTreeNode *Node = DT.getNode(&Block)->getIDom(); Node; Node = Node->getIDom()) {
    const BasicBlock *Above = Node->getBlock();
    if (!PDT.dominates(&Block, Above) || (Loop && !Loop->contains(Above)))
      return Above;
  }
  return nullptr;
}

SmallVector<const BasicBlock *> Governors::between(const BasicBlock &Parent,
                                                   const BasicBlock &Block) const {
  SetVector<const BasicBlock *> Found;
  SmallVector<const BasicBlock *> Pending = {&Block};
  while (!Pending.empty())
    for (const BasicBlock *Decider : Deciders.lookup(Pending.pop_back_val()))
      if (DT.dominates(&Parent, Decider) && Found.insert(Decider) && Decider != &Parent)
        Pending.push_back(Decider);
  return {Found.begin(), Found.end()};
}
