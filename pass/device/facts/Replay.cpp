//===- Replay.cpp - Computes outside a loop what it computes at first -----===//

#include "device/facts/Replay.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace warptally;

/// What \p I starts with if it is carried round a loop, and otherwise null.
static Value *startOf(const Instruction &I, const LoopInfo &Loops) {
  const Loop *Own = Loops.getLoopFor(I.getParent());
  const auto *Phi = dyn_cast<PHINode>(&I);
  return Phi && Own->getHeader() == Phi->getParent()
             ? Phi->getIncomingValueForBlock(Own->getLoopPreheader())
             : nullptr;
}

/// Copying a product of floats could change what it fuses with.
static bool isRepeatable(const Instruction &I) {
  return isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst>(I) &&
         !I.getType()->isFPOrFPVectorTy() && isSafeToSpeculativelyExecute(&I);
}

bool warptally::canReplayFirstTrip(Value *V, const Loop &L, const LoopInfo &Loops) {
  SmallSetVector<Value *, 16> Needed;
  Needed.insert(V);
  for (size_t Next = 0; Next < Needed.size(); ++Next) {
    if (L.isLoopInvariant(Needed[Next]))
      continue;
    auto &I = cast<Instruction>(*Needed[Next]);
    if (Value *Start = startOf(I, Loops))
      Needed.insert(Start);
    else if (isRepeatable(I))
      Needed.insert_range(I.operand_values());
    else
      return false;
  }
  return true;
}

static Value *replay(Value *V, const Loop &L, const LoopInfo &Loops, Instruction *Before,
                     DenseMap<Value *, Value *> &Copies) {
  if (L.isLoopInvariant(V))
    return V;
  if (Value *Known = Copies.lookup(V))
    return Known;
  auto &I = cast<Instruction>(*V);
  if (Value *Start = startOf(I, Loops))
    return replay(Start, L, Loops, Before, Copies);
  if (!isRepeatable(I))
    return Constant::getNullValue(I.getType());
  // Forms take such an `or` for a sum, but its operands may overlap where the loop doesn't use it.
  const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
  Instruction *Copy = Or && Or->isDisjoint()
                          ? BinaryOperator::CreateAdd(I.getOperand(0), I.getOperand(1))
                          : I.clone();
  for (Use &Operand : Copy->operands())
    Operand = replay(Operand, L, Loops, Before, Copies);
  Copy->dropPoisonGeneratingAnnotations();
  Copy->insertBefore(Before->getIterator());
  return Copies[V] = Copy;
}

Value *warptally::replayFirstTrip(Value *V, const Loop &L, const LoopInfo &Loops,
                                  Instruction *Before) {
  DenseMap<Value *, Value *> Copies;
  return replay(V, L, Loops, Before, Copies);
}
