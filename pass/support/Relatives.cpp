//===- Relatives.cpp - Where an instruction without a line came from ------===//

#include "support/Relatives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace warptally;

/// How many instructions each search looks at.
static constexpr size_t SearchSize = 32;

using InstructionSet = SmallSetVector<const Instruction *, 16>;

static bool hasLine(const Instruction *I) {
  return I->getDebugLoc() && I->getDebugLoc().getLine();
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

/// Of what was merged, a phi holds the parts that differed, so those come first. Its last arm is
/// taken, as the lines of machine code do.
static SmallVector<const Value *> operandsOf(const Instruction &I) {
  SmallVector<const Value *> Operands(I.operand_values());
  auto LineOf = [](const Value *V) {
    const auto *Arm = dyn_cast<Instruction>(V);
    return Arm && hasLine(Arm) ? Arm->getDebugLoc().getLine() : 0;
  };
  if (isa<PHINode>(I))
    stable_sort(Operands, [&](const Value *A, const Value *B) { return LineOf(A) > LineOf(B); });
  else
    stable_sort(Operands,
                [](const Value *A, const Value *B) { return isa<PHINode>(A) && !isa<PHINode>(B); });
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
    if (!Next || !Found.insert(Next) || hasLine(Next))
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
    copy_if(Found, std::back_inserter(Relatives), hasLine);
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
