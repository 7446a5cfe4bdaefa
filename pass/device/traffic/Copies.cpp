//===- Copies.cpp - memcpy, memmove and memset ----------------------------===//

#include "device/traffic/Copies.h"
#include "device/traffic/Addresses.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace warptally;

static constexpr StringLiteral LongCopyMark = "warptally.copy";
/// Copies are made of integers, never of vectors.
static constexpr uint64_t WidestPiece = 8;
/// From this length on, even a copy that asks to be inlined becomes a loop.
static constexpr uint64_t AlwaysALoop = 128;

static bool isShorterThan(const MemIntrinsic &Copy, uint64_t Limit) {
  std::optional<APInt> Bytes = Copy.getLengthInBytes();
  return Bytes && Bytes->ult(Limit);
}

/// Zero if it is not a constant.
static uint64_t knownLengthOf(const MemIntrinsic &Copy) {
  return Copy.getLengthInBytes().value_or(APInt()).getZExtValue();
}

static bool expandAsLoop(MemIntrinsic &Copy, const TargetTransformInfo &TTI) {
  if (auto *Move = dyn_cast<MemMoveInst>(&Copy))
    return expandMemMoveAsLoop(Move, TTI);
  if (auto *Fill = dyn_cast<MemSetInst>(&Copy))
    expandMemSetAsLoop(Fill);
  else
    expandMemCpyAsLoop(cast<MemCpyInst>(&Copy), TTI);
  return true;
}

void warptally::expandLongCopies(Function &F, FunctionAnalysisManager &FAM) {
  const TargetTransformInfo &TTI = FAM.getResult<TargetIRAnalysis>(F);
  uint64_t Limit = TTI.getMaxMemIntrinsicInlineSizeThreshold() + 1;
  SmallVector<MemIntrinsic *> Long;
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I);
        Copy && !isShorterThan(*Copy, Copy->isForceInlined() ? AlwaysALoop : Limit))
      Long.push_back(Copy);

  for (MemIntrinsic *Copy : Long) {
    BasicBlock *Start = Copy->getParent();
    if (!expandAsLoop(*Copy, TTI))
      continue;
    MDNode *Mark =
        MDNode::get(F.getContext(), ConstantAsMetadata::get(ConstantInt::get(
                                        Type::getInt64Ty(F.getContext()), knownLengthOf(*Copy))));
    // The loop's blocks lie between the two halves of the block that held the copy.
    for (BasicBlock &Block :
         make_range(std::next(Start->getIterator()), Copy->getParent()->getIterator())) {
      for (Instruction &I : Block) {
        I.setDebugLoc(Copy->getDebugLoc());
        I.setMetadata(LongCopyMark, Mark);
      }
    }
    Copy->eraseFromParent();
  }
  if (!Long.empty())
    FAM.invalidate(F, PreservedAnalyses::none());
}

void warptally::noteLongCopy(Access &A) {
  if (const MDNode *Mark = A.Inst->getMetadata(LongCopyMark)) {
    A.Via = Origin::Copy;
    A.Whole = mdconst::extract<ConstantInt>(Mark->getOperand(0))->getLimitedValue(UINT_MAX);
  }
}

/// The back end finds some alignments that the optimiser has not written down.
static uint64_t alignmentOf(Value *Pointer, MaybeAlign Stated, const DataLayout &DL) {
  return std::max(Stated.valueOrOne(), getKnownAlignment(Pointer, DL)).value();
}

Traffic warptally::trafficOfCopy(MemIntrinsic &Copy) {
  if (!isShorterThan(Copy, AlwaysALoop))
    return {{}, "copy between unrelated kinds of memory"};
  uint64_t Bytes = knownLengthOf(Copy);
  auto *Transfer = dyn_cast<MemTransferInst>(&Copy);
  const DataLayout &DL = Copy.getDataLayout();
  uint64_t Widest = std::min(WidestPiece, alignmentOf(Copy.getDest(), Copy.getDestAlign(), DL));
  Traffic Result;
  std::optional<Access> From;
  if (Transfer) {
    Widest = std::min(Widest, alignmentOf(Transfer->getSource(), Transfer->getSourceAlign(), DL));
    From = accessAt(Copy, {Transfer->getRawSource()}, Operation::Load, Result);
  }
  std::optional<Access> To = accessAt(Copy, {Copy.getRawDest()}, Operation::Store, Result);
  // Loads and stores alternate, and within one array ptxas dare not change their order.
  bool MayOverlap = isa<MemCpyInst>(Copy) && From && To && From->Where == To->Where &&
                    From->Variable == To->Variable;
  for (std::optional<Access> Side : {From, To}) {
    if (!Side)
      continue;
    Side->Via = Origin::Copy;
    Side->Whole = Bytes;
    Side->IsOrdered |= MayOverlap;
    addPieces(*Side, Bytes, Widest, Result);
  }
  return Result;
}
