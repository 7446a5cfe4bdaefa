//===- Stretches.cpp - Where in a basic block probes may go ---------------===//

#include "device/Stretches.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace warptally;

bool warptally::isDecision(const Instruction &I) {
  return isa<BranchInst, SwitchInst>(I) && !all_equal(successors(&I));
}

bool warptally::mayRegroupLanes(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString().contains("bar") || Asm->getAsmString().contains(".sync") ||
           endsThread(I);
  return Call->isConvergent() || endsThread(I);
}

bool warptally::takesWholeWarp(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || endsThread(I))
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    StringRef Text = Asm->getAsmString();
    return !Text.contains("bar") && !Text.contains('@') &&
           (Text.contains("matrix.sync") || Text.contains("mma."));
  }
  StringRef Name = Call->getCalledOperand()->getName();
  return Name.consume_front("llvm.nvvm.") &&
         is_contained({"wmma", "mma", "ldmatrix", "stmatrix"}, Name.split('.').first);
}

std::vector<Stretch> warptally::findStretches(BasicBlock &Block, const Twin &T) {
  Instruction *First = &*Block.getFirstNonPHIOrDbgOrAlloca();
  std::vector<Stretch> Found;
  Stretch Current = {First, {}, {}};
  Instruction *FirstEnd = nullptr;
  auto CloseAt = [&](Instruction &Last) {
    Current.Last = &Last;
    if (Current.Start == First)
      FirstEnd = &Last;
    if (!Current.isEmpty())
      Found.push_back(Current);
    Current = {Last.getNextNode(), {}, {}};
  };
  bool IsWholeWarp = false;
  for (Instruction &I : Block) {
    bool IsMatrix = takesWholeWarp(I);
    if (IsMatrix && !std::exchange(IsWholeWarp, true))
      CloseAt(I);
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !T.isClone(Call->getCalledFunction())) {
      Traffic Its = trafficOf(I);
      append_range(Current.Accesses, Its.Accesses);
      if (!Its.Unmeasured.empty())
        Current.Unmeasured.emplace_back(&I, Its.Unmeasured);
    }
    if (!IsMatrix && mayRegroupLanes(I))
      CloseAt(I);
  }
  if (!Current.isEmpty() || isDecision(*Block.getTerminator()))
    Found.push_back(Current);
  if (Found.empty())
    Found.push_back({First, {}, {}, FirstEnd});
  return Found;
}

/// Whether the back end may fold \p I into an instruction that uses it, and round differently.
static bool mayFuse(const Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy())
    return false;
  if (isa<FPMathOperator>(I) && I.hasAllowReassoc() && !isa<PHINode>(I))
    return true;
  return I.getOpcode() == Instruction::FMul || I.getOpcode() == Instruction::FDiv ||
         I.getOpcode() == Instruction::FNeg || isa<FPExtInst>(I);
}

Cuts::Cuts(BasicBlock &Block) {
  const Instruction *Spanned = nullptr; // The last use so far of a value that may fuse.
  for (Instruction &I : make_range(Block.getFirstNonPHIOrDbgOrAlloca(), Block.end())) {
    const auto *Call = dyn_cast<CallBase>(&I);
    bool IsLast = I.isTerminator() || (Call && Call->doesNotReturn());
    if (!Spanned || IsLast)
      Points.push_back(&I);
    if (IsLast)
      return;
    if (Spanned == &I)
      Spanned = nullptr;
    if (!mayFuse(I))
      continue;
    for (const User *U : I.users()) {
      const auto *Use = cast<Instruction>(U);
      if (Use->getParent() == &Block && !isa<PHINode>(Use) &&
          (!Spanned || Spanned->comesBefore(Use)))
        Spanned = Use;
    }
  }
}

Instruction *Cuts::after(const Instruction &I) const {
  auto Found = partition_point(Points, [&](const Instruction *P) { return !I.comesBefore(P); });
  return Found == Points.end() ? last() : *Found;
}

Instruction *Cuts::before(const Instruction &I) const {
  return *std::prev(
      partition_point(Points, [&](const Instruction *P) { return !I.comesBefore(P); }));
}
