//===- Spells.cpp - Where ptxas takes memory to be unchanged --------------===//

#include "device/ptxas/Spells.h"
#include "device/CallText.h"
#include "device/traffic/Atomics.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

/// ptxas divides and takes roots with a subroutine, unless an approximation will do.
static bool needsSubroutine(const Instruction &I) {
  Type *Ty = I.getType()->getScalarType();
  if (I.isIntDivRem())
    return Ty->getIntegerBitWidth() > 32 && !isa<Constant>(I.getOperand(1));
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsRoot = Call && Call->getIntrinsicID() == Intrinsic::sqrt;
  return (IsRoot || I.getOpcode() == Instruction::FDiv) && (Ty->isDoubleTy() || !I.hasApproxFunc());
}

/// The same as isBarrierToPtxas, for an instruction of PTX or the intrinsic that stands for one.
static bool isBarrier(const Mnemonic &Name) {
  StringRef Opcode = Name.opcode();
  if (is_contained({"div", "rcp", "sqrt", "rsqrt"}, Opcode))
    return Name.oneOf({"approx", "full", "s32", "u32"}).empty() || Name.has("d") || Name.has("f64");
  return Opcode.contains("bar") || is_contained({"fence", "call", "wgmma", "tcgen05"}, Opcode) ||
         (Opcode == "cp" && Name.oneOf({"commit", "commit_group"}).empty());
}

bool warptally::isBarrierToPtxas(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<FenceInst>(I) || needsSubroutine(I) || hasMnemonic(I, isBarrier) ||
         (Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call));
}

namespace {

/// A spell is named by what began it: an instruction, or a block where different spells meet.
class SpellFinder {
public:
  SpellFinder(BlockTraffic &Blocks, Space Where);
  std::vector<Spell> run();

private:
  const Value *spellEntering(const BasicBlock &Block) const;
  void followBranches();

  BlockTraffic &Blocks;
  DenseMap<const Instruction *, SmallVector<Access *, 1>> AccessesOf;
  SmallPtrSet<const Instruction *, 16> Beginnings;
  DenseMap<const BasicBlock *, const Value *> Entering, LastBeginning;
};

} // namespace

SpellFinder::SpellFinder(BlockTraffic &Blocks, Space Where) : Blocks(Blocks) {
  for (auto &[Block, Parts] : Blocks) {
    for (Stretch &Part : Parts) {
      Beginnings.insert_range(make_first_range(Part.Unmeasured));
      for (Access &A : Part.Accesses) {
        if ((A.What != Operation::Load && is_contained({Where, Space::Generic}, A.Where)) ||
            mayBeSwapLoop(A))
          Beginnings.insert(A.Inst);
        if (A.Where == Where)
          AccessesOf[A.Inst].push_back(&A);
      }
    }
    for (const Instruction &I : *Block) {
      if (isBarrierToPtxas(I))
        Beginnings.insert(&I);
      if (Beginnings.contains(&I))
        LastBeginning[Block] = &I;
    }
  }
}

/// Predecessors that have not been reached yet are taken to agree.
const Value *SpellFinder::spellEntering(const BasicBlock &Block) const {
  const Value *Common = nullptr;
  for (const BasicBlock *From : predecessors(&Block)) {
    const Value *Leaving = LastBeginning.lookup_or(From, Entering.lookup(From));
    if (Leaving && Common && Leaving != Common)
      return &Block;
    Common = Leaving ? Leaving : Common;
  }
  return Common ? Common : &Block;
}

void SpellFinder::followBranches() {
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (const BasicBlock *Block : make_first_range(Blocks)) {
      const Value *Known = Entering.lookup(Block);
      const Value *Found = Known == Block ? Known : spellEntering(*Block);
      HasChanged |= Found != Known;
      Entering[Block] = Found;
    }
}

std::vector<Spell> SpellFinder::run() {
  followBranches();
  MapVector<const Value *, Spell> Spells;
  for (const BasicBlock *Block : make_first_range(Blocks)) {
    const Value *Current = Entering.lookup(Block);
    for (const Instruction &I : *Block) {
      if (Beginnings.contains(&I))
        Current = &I;
      for (Access *A : AccessesOf.lookup(&I))
        if (A->What == Operation::Store)
          Spells[Current].Stores.push_back(A);
        else if (Current != &I)
          Spells[Current].Loads.push_back(A);
    }
  }
  std::vector<Spell> Found;
  for (Spell &Each : make_second_range(Spells))
    Found.push_back(std::move(Each));
  return Found;
}

std::vector<Spell> warptally::findSpells(BlockTraffic &Blocks, Space Where) {
  return SpellFinder(Blocks, Where).run();
}
