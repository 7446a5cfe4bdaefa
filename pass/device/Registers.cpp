//===- Registers.cpp - Keeps twins launchable -----------------------------===//
//
// A block of 1,024 threads has 64 registers for each, and one of 512 has 128. Left alone, ptxas
// takes as many as the probes can use. What it will give the untouched kernel isn't known yet, so
// that is estimated from the values that are live at once. Too low a cap only costs spills; too
// high a cap is noticed by the runtime, which then launches the untouched kernel.
//
//===----------------------------------------------------------------------===//

#include "device/Registers.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

using ValueSet = SmallPtrSet<const Instruction *, 16>;

static unsigned registersFor(const Instruction &I) {
  Type *Ty = I.getType();
  // Predicates have their own registers, and a constant offset folds into its access.
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  if (!Ty->isSized() || Ty->isIntegerTy(1) || (GEP && GEP->hasAllConstantIndices()))
    return 0;
  if (Ty->isPointerTy() && Ty->getPointerAddressSpace() > 1)
    return 1;
  return divideCeil(I.getDataLayout().getTypeStoreSize(Ty), 4);
}

static DenseMap<const BasicBlock *, ValueSet> findLiveOut(const Function &F) {
  DenseMap<const BasicBlock *, ValueSet> LiveOut;
  for (const Instruction &I : instructions(F)) {
    SmallVector<const BasicBlock *> Pending;
    for (const Use &U : I.uses()) {
      const BasicBlock *Block = cast<Instruction>(U.getUser())->getParent();
      if (const auto *Phi = dyn_cast<PHINode>(U.getUser()))
        Pending.push_back(Phi->getIncomingBlock(U));
      else if (Block != I.getParent())
        append_range(Pending, predecessors(Block));
    }
    while (!Pending.empty()) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (LiveOut[Block].insert(&I).second && Block != I.getParent())
        append_range(Pending, predecessors(Block));
    }
  }
  return LiveOut;
}

static unsigned estimateRegisters(const Function &F) {
  DenseMap<const BasicBlock *, ValueSet> LiveOut = findLiveOut(F);
  unsigned Most = 0;
  for (const BasicBlock &Block : F) {
    ValueSet &Live = LiveOut[&Block];
    unsigned Registers = 0;
    for (const Instruction *I : Live)
      Registers += registersFor(*I);
    for (const Instruction &I : reverse(Block)) {
      Most = std::max(Most, Registers);
      if (isa<PHINode>(I))
        break;
      if (Live.erase(&I))
        Registers -= registersFor(I);
      for (const Value *Operand : I.operand_values())
        if (const auto *Input = dyn_cast<Instruction>(Operand); Input && Live.insert(Input).second)
          Registers += registersFor(*Input);
    }
  }
  return Most;
}

/// The linker refuses a kernel whose cap is below what a function that it calls needs.
static bool callsCompiledCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || !is_contained({"vprintf", "__assertfail"}, Callee->getName());
}

void warptally::limitRegisters(Twin &T) {
  Function &Kernel = T.kernel();
  // With launch bounds, ptxas already keeps to what they allow.
  for (StringRef Bound : {"nvvm.maxntid", "nvvm.reqntid", "nvvm.maxnreg"})
    if (Kernel.hasFnAttribute(Bound))
      return;
  if (any_of(instructions(Kernel), callsCompiledCode))
    return;
  unsigned Needed = estimateRegisters(Kernel);
  for (unsigned Cap : {64, 128}) {
    if (Needed <= Cap + Cap / 8) { // ptxas finds savings that the estimate can't see.
      Kernel.addFnAttr("nvvm.maxnreg", std::to_string(Cap));
      return;
    }
  }
}
