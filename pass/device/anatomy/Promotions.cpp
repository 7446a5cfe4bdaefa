//===- Promotions.cpp - Double arithmetic that a literal brought about ----===//

#include "device/anatomy/Body.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

static bool isDoubleValue(const Value *V) {
  return V->getType()->getScalarType()->isDoubleTy();
}

/// No literal makes a sum start at zero, or an operation on two narrower values double.
static bool isDoubleByChoice(const Instruction &I) {
  if (!isa<BinaryOperator>(I))
    return false;
  const auto *Start = dyn_cast<ConstantFP>(I.getOperand(1));
  return (I.getOpcode() == Instruction::FAdd && Start && Start->isZero()) ||
         all_of(I.operand_values(), IsaPred<FPExtInst, SIToFPInst, UIToFPInst>);
}

/// Whether \p I shows that double precision is wanted: it is stored, passed on or accumulated.
static bool wantsDouble(const Instruction &I, const LoopInfo &Loops) {
  if (any_of(I.operand_values(),
             [](const Value *V) { return isa<Argument>(V) && isDoubleValue(V); }))
    return true;
  if (!mathFunctionOf(I).empty())
    return false;
  if (isa<PHINode>(I))
    return Loops.isLoopHeader(I.getParent());
  if (isa<FPToSIInst, FPToUIInst>(I))
    return I.getType()->getScalarSizeInBits() > 32;
  // What has lost its line may be the library's.
  bool HasLine = I.getDebugLoc() && I.getDebugLoc().getLine();
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return I.mayReadOrWriteMemory() ||
           (HasLine && Intrinsic->getCalledFunction()->isTargetIntrinsic());
  return I.mayReadOrWriteMemory() || (HasLine && isDoubleByChoice(I)) ||
         isa<ReturnInst, BitCastInst, ExtractValueInst, InsertValueInst, CallBase>(I);
}

static bool hasDoubleLiteral(const Instruction &I) {
  return !isa<PHINode>(I) && mathFunctionOf(I).empty() &&
         any_of(I.operand_values(),
                [](const Value *V) { return isa<ConstantFP>(V) && isDoubleValue(V); });
}

/// Joins the instructions that hand doubles to one another, and those of one call to the library.
static EquivalenceClasses<const Instruction *> websOfDoubles(const Body &B) {
  EquivalenceClasses<const Instruction *> Webs;
  DenseMap<const DILocation *, const Instruction *> Calls;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block) {
      if (!isDoubleValue(&I) && none_of(I.operand_values(), isDoubleValue))
        continue;
      Webs.insert(&I);
      for (const Value *Operand : I.operand_values())
        if (const auto *From = dyn_cast<Instruction>(Operand); From && isDoubleValue(From))
          Webs.unionSets(&I, From);
      if (!mathFunctionOf(I).empty())
        Webs.unionSets(&I, Calls.try_emplace(I.getDebugLoc().getInlinedAt(), &I).first->second);
    }
  return Webs;
}

SetOfInstructions warptally::findPromotions(const Body &B) {
  EquivalenceClasses<const Instruction *> Webs = websOfDoubles(B);
  SetOfInstructions Promoted;
  for (const auto *Leader : Webs) {
    if (!Leader->isLeader())
      continue;
    auto Web = Webs.members(*Leader);
    auto IsOwnConversion = [](const Instruction *I) {
      return isa<FPExtInst, FPTruncInst>(I) && mathFunctionOf(*I).empty();
    };
    if (any_of(Web, IsOwnConversion) &&
        any_of(Web, [](const Instruction *I) { return hasDoubleLiteral(*I); }) &&
        none_of(Web, [&](const Instruction *I) { return wantsDouble(*I, B.Loops); }))
      Promoted.insert_range(Web);
  }
  return Promoted;
}
