//===- Likeness.cpp - What all of a launch's blocks do alike --------------===//

#include "device/facts/Likeness.h"
#include "device/CallText.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace warptally;

/// Whether a block may take over the work of others, which then never start.
static bool cancelsBlocks(const Clone &C) {
  return any_of(instructions(*C.F), [](const Instruction &I) {
    return hasMnemonic(
        I, [](const Mnemonic &Name) { return Name.opcode() == "clusterlaunchcontrol"; });
  });
}

Likeness::Likeness(const Twin &T, const Clone &C, const Flow &Lanes, const Forms &Values)
    : Values(Values), Varies(T, *C.F, Variation::Among::Blocks) {
  bool MayNotStart = C.isKernel() && any_of(T.Clones, cancelsBlocks);
  // Where lanes may be apart, or threads may have ended, nothing is known from there on.
  df_iterator_default_set<const BasicBlock *> Doubtful;
  for (const BasicBlock &Block : *C.F)
    if (MayNotStart || !Lanes.staysWhole(Block))
      Unlike.insert_range(depth_first_ext(&Block, Doubtful));

  PostDominatorTree PDT(*C.F);
  SmallVector<const BasicBlock *> Pending;
  for (const BasicBlock &Block : *C.F)
    if (Varies.mayDiverge(Block) || Unlike.contains(&Block))
      Pending.push_back(&Block);
  while (!Pending.empty()) {
    const BasicBlock *Decider = Pending.pop_back_val();
    const DomTreeNode *Join = PDT.getNode(Decider)->getIDom();
    for (const BasicBlock *Side : successors(Decider))
      for (const DomTreeNode *Node = PDT.getNode(Side); Node && Node != Join;
           Node = Node->getIDom())
        if (Unlike.insert(Node->getBlock()).second)
          Pending.push_back(Node->getBlock());
  }
}

/// A value from a block that is passed unalike may be that of another trip.
bool Likeness::isAlike(const Atom &A) const {
  const BasicBlock *Origin = A.origin();
  return (!Origin || isPassedAlike(*Origin)) && Varies.isUniform(A.V);
}

bool Likeness::isAlikeAt(const Pattern &P, const BasicBlock &Block) const {
  return isPassedAlike(Block) && all_of(concat<const Form::value_type>(P.Spread, P.Shift),
                                        [&](const Form::value_type &Term) {
                                          return all_of(Term.first, [&](unsigned Number) {
                                            return isAlike(Values.atom(Number));
                                          });
                                        });
}
