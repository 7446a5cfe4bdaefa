//===- Inlining.cpp - Whether probes may be calls -------------------------===//

#include "device/probes/Inlining.h"
#include "device/facts/Hazards.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace warptally;

static bool endsOnPoll(const Cycle &Loop) {
  SmallVector<BasicBlock *> Exiting;
  Loop.getExitingBlocks(Exiting);
  SmallSetVector<const Instruction *, 16> Inputs;
  for (const BasicBlock *Block : Exiting)
    Inputs.insert(Block->getTerminator());
  for (size_t Next = 0; Next < Inputs.size(); ++Next)
    for (const Value *Operand : Inputs[Next]->operand_values())
      if (const auto *I = dyn_cast<Instruction>(Operand); I && Loop.contains(I->getParent()))
        Inputs.insert(I);
  return any_of(make_pointee_range(Inputs), mayPoll);
}

/// Whether a warp begins each trip of \p Loop, and of those around it, with all of its lanes.
static bool isRunByAll(const Cycle *Loop, const Flow *Lanes) {
  for (; Loop; Loop = Loop->getParentCycle()) {
    const BasicBlock &Header = *Loop->getHeader();
    if (!Lanes || !Lanes->haveSameLanes(Header, Header.getParent()->getEntryBlock()))
      return false;
  }
  return true;
}

bool warptally::mayCallProbes(const Twin &T, const Clone &C, const CycleInfo &Cycles,
                              const Flow *Lanes) {
  // A call needs stack. And in a nest of calls, ptxas 13.0 lets one side of a divergent branch
  // overwrite a uniform register that the other has yet to pass on.
  if (T.HasOpenStack || T.Clones.size() > 1)
    return false;

  // A loop with a poll yields in each trip, if that can end the loop or if the kernel goes on to
  // any call. Lanes that wait for it then run ahead, which the twin's may only if its kernel's do.
  SmallPtrSet<const Cycle *, 4> Polling;
  for (const BasicBlock &Block : *C.F)
    if (const Cycle *Loop = Cycles.getCycle(&Block); Loop && any_of(Block, mayPoll))
      Polling.insert(Loop);
  return all_of(Polling,
                [&](const Cycle *Loop) { return isRunByAll(Loop, Lanes) || endsOnPoll(*Loop); });
}
