//===- Atomics.cpp - What an atomic costs in shared memory ----------------===//

#include "device/traffic/Atomics.h"
#include "support/Architecture.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned BankBytes = 4;
/// In shared memory a swap takes two passes. What has no instruction there becomes a loop of a load
/// and a swap.
static constexpr unsigned SwapPasses = 2, LoopPasses = 3;

static StringRef operatorOf(AtomicRMWInst::BinOp Op) {
  switch (Op) {
  case AtomicRMWInst::Xchg:
    return "exch";
  case AtomicRMWInst::UMax:
    return "max";
  case AtomicRMWInst::UMin:
    return "min";
  case AtomicRMWInst::UIncWrap:
    return "inc";
  default:
    return AtomicRMWInst::getOperationName(Op);
  }
}

AtomicUpdate warptally::updateOf(const AtomicRMWInst &I) {
  return {operatorOf(I.getOperation()), I.isFloatingPointOperation(), I.getValOperand(),
          !I.use_empty()};
}

/// If ptxas knows that all lanes have one address, it may let one of them do the work.
static Combining combiningOf(const Access &A, const AtomicUpdate &Update) {
  StringRef Operator = Update.Operator;
  const auto *Operand = dyn_cast_or_null<ConstantInt>(Update.Operand);
  if (Update.IsFloat || A.Size < BankBytes)
    return Combining::Never;
  if (A.Size > BankBytes)
    return Operator == "add" && Operand && A.Where != Space::Shared ? Combining::IfUniform
                                                                    : Combining::Never;
  bool AddsOne = Operand && (Operator == "inc" ? Operand->isMinusOne()
                                               : Operator == "add" && Operand->isOne());
  // Counting in shared memory has an instruction of its own.
  if (AddsOne && A.Where == Space::Shared && !Update.ReturnsOldValue &&
      architectureOf(*A.Inst->getFunction()) >= 80)
    return Combining::Always;
  bool IsReduction =
      !Update.ReturnsOldValue && is_contained({"min", "max", "and", "or", "xor"}, Operator);
  return AddsOne || Operator == "add" || Operator == "sub" || IsReduction ? Combining::IfUniform
                                                                          : Combining::Never;
}

void warptally::addAtomic(Access A, const AtomicUpdate &Update, Traffic &Into) {
  // No memory has atomics for less than a word, so those load the word and then swap it.
  if (A.Size < BankBytes) {
    Into.Accesses.push_back(A);
    Into.Accesses.back().What = Operation::Load;
  }
  if (A.Size < BankBytes || Update.Operator == "cas")
    A.Passes = SwapPasses;
  else if (Update.Operator != "exch" && (A.Size > BankBytes || Update.IsFloat))
    A.Passes = LoopPasses;
  A.Rule = CostRule::Serial;
  A.Combines = combiningOf(A, Update);
  Into.Accesses.push_back(A);
}

bool warptally::mayBeSwapLoop(const Access &A) {
  return A.What == Operation::Atomic &&
         (A.Size < BankBytes || (A.Passes == LoopPasses && A.Where != Space::Global));
}
