//===- Atomics.cpp - What an atomic costs in shared memory ----------------===//

#include "device/traffic/Atomics.h"
#include "support/Architecture.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned WordBytes = 4;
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
  default:
    return AtomicRMWInst::getOperationName(Op);
  }
}

AtomicUpdate warptally::updateOf(const AtomicRMWInst &I) {
  return {operatorOf(I.getOperation()), I.isFloatingPointOperation(),
          I.use_empty() ? I.getValOperand() : nullptr};
}

static CostRule ruleOf(const Access &A, const AtomicUpdate &Update) {
  if (A.Where != Space::Shared || A.Size != WordBytes || Update.IsFloat ||
      !is_contained({"add", "sub", "min", "max", "and", "or", "xor"}, Update.Operator))
    return CostRule::Serial;
  // Adding one has an instruction of its own, which counts the lanes at each address.
  const auto *Operand = dyn_cast_or_null<ConstantInt>(Update.BlindOperand);
  bool Counts = Update.Operator == "add" && Operand && Operand->isOne() &&
                architectureOf(*A.Inst->getFunction()) >= 80;
  return Counts ? CostRule::Plain : CostRule::SerialUnlessUniform;
}

void warptally::addAtomic(Access A, const AtomicUpdate &Update, Traffic &Into) {
  // No memory has atomics for less than a word, so those load the word and then swap it.
  if (A.Size < WordBytes) {
    Into.Accesses.push_back(A);
    Into.Accesses.back().What = Operation::Load;
  }
  if (A.Size < WordBytes || Update.Operator == "cas")
    A.Passes = SwapPasses;
  else if (Update.Operator != "exch" && (A.Size > WordBytes || Update.IsFloat))
    A.Passes = LoopPasses;
  A.Rule = ruleOf(A, Update);
  Into.Accesses.push_back(A);
}
