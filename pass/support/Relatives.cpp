//===- Relatives.cpp - Where an instruction without a line came from ------===//

#include "support/Relatives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace warptally;

/// How many instructions each search looks at.
static constexpr size_t SearchSize = 32;

using InstructionSet = SmallSetVector<const Instruction *, 16>;

/// Zero if it has none.
static unsigned lineOf(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && I->getDebugLoc() ? I->getDebugLoc().getLine() : 0;
}

static void addIfInstruction(const Value *V, InstructionSet &Set) {
  if (const auto *I = dyn_cast_or_null<Instruction>(V); I && Set.size() < SearchSize)
    Set.insert(I);
}

/// A variable that a loop keeps in a register is loaded ahead of it, and stored at its own line.
static InstructionSet accessesOfSameAddress(const Instruction &I) {
  InstructionSet Found;
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (Pointer && !isa<Constant>(Pointer))
    for (const User *U : Pointer->users())
      if (getLoadStorePointerOperand(U) == Pointer)
        addIfInstruction(U, Found);
  return Found;
}

/// In the order in which they tell where \p I came from. Operands without a line were merged along
/// with it, and lead to the arms of a branch. Of those the last is taken, as in machine code.
static SmallVector<const Value *> operandsOf(const Instruction &I) {
  SmallVector<const Value *> Operands(I.operand_values());
  if (isa<PHINode>(I))
    sort(Operands, [](const Value *A, const Value *B) { return lineOf(A) > lineOf(B); });
  else if (!isa<StoreInst>(I))
    sort(Operands, [](const Value *A, const Value *B) { return !lineOf(A) && lineOf(B); });
  return Operands;
}

static SmallVector<const Value *> usersOf(const Instruction &I) {
  return SmallVector<const Value *>(I.users());
}

/// Follows \p Step from \p I, depth first, through whatever has no line either.
static InstructionSet follow(const Instruction &I,
                             SmallVector<const Value *> (*Step)(const Instruction &)) {
  InstructionSet Found;
  SmallVector<const Value *> Pending = {&I};
  while (!Pending.empty() && Found.size() < SearchSize) {
    const auto *Next = dyn_cast<Instruction>(Pending.pop_back_val());
    if (!Next || !Found.insert(Next) || lineOf(Next))
      continue;
    SmallVector<const Value *> Further = Step(*Next);
    append_range(Pending, reverse(Further));
  }
  return Found;
}

static InstructionSet neighboursOf(const Instruction &I) {
  InstructionSet Found;
  const Instruction *Before = &I;
  const Instruction *After = &I;
  while ((Before || After) && Found.size() < SearchSize) {
    Before = Before ? Before->getPrevNode() : nullptr;
    After = After ? After->getNextNode() : nullptr;
    addIfInstruction(Before, Found);
    addIfInstruction(After, Found);
  }
  return Found;
}

SmallVector<const Instruction *> warptally::relativesOf(const Instruction &I) {
  SmallVector<const Instruction *> Relatives;
  auto Add = [&](const InstructionSet &Found) {
    copy_if(Found, std::back_inserter(Relatives), lineOf);
  };
  // What was hoisted has left its users behind, and what was merged its operands.
  if (!I.getDebugLoc()) {
    Add(accessesOfSameAddress(I));
    Add(follow(I, usersOf));
  }
  Add(follow(I, operandsOf));
  Add(follow(I, usersOf));
  Add(neighboursOf(I));
  return Relatives;
}
