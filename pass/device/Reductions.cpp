//===- Reductions.cpp - Atomics whose result is unused --------------------===//

#include "device/Reductions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

/// The operation and its type in PTX, but for the width. Empty if there is none.
static StringRef operationOf(const AtomicRMWInst &Atomic) {
  static constexpr std::pair<AtomicRMWInst::BinOp, StringLiteral> Names[] = {
      {AtomicRMWInst::Add, "add.u"},  {AtomicRMWInst::FAdd, "add.f"},
      {AtomicRMWInst::And, "and.b"},  {AtomicRMWInst::Or, "or.b"},
      {AtomicRMWInst::Xor, "xor.b"},  {AtomicRMWInst::Max, "max.s"},
      {AtomicRMWInst::UMax, "max.u"}, {AtomicRMWInst::Min, "min.s"},
      {AtomicRMWInst::UMin, "min.u"}};
  for (auto [Operation, Name] : Names)
    if (Operation == Atomic.getOperation())
      return Name;
  return "";
}

bool warptally::isReduction(const Instruction &I) {
  const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
  return Atomic && I.use_empty() && !operationOf(*Atomic).empty() &&
         is_contained({32U, 64U}, I.getType()->getScalarSizeInBits()) &&
         !I.getType()->isVectorTy() && Atomic->getSyncScopeID() == SyncScope::System &&
         Atomic->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

static void rewrite(AtomicRMWInst &Atomic) {
  IRBuilder<> B(&Atomic);
  unsigned Bits = Atomic.getType()->getScalarSizeInBits();
  std::string Text = formatv("red.global.{}{} [$0], $1;", operationOf(Atomic), Bits);
  StringRef Registers = Atomic.isFloatingPointOperation() ? "fd" : "rl";
  std::string Constraints = formatv("l,{},~{{memory}", Registers[Bits == 64]);
  auto *Ty =
      FunctionType::get(B.getVoidTy(), {B.getInt64Ty(), Atomic.getType()}, /*isVarArg=*/false);
  B.CreateCall(
      InlineAsm::get(Ty, Text, Constraints, /*hasSideEffects=*/true),
      {B.CreatePtrToInt(Atomic.getPointerOperand(), B.getInt64Ty()), Atomic.getValOperand()});
  Atomic.eraseFromParent();
}

void warptally::rewriteReductions(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isReduction(I))
      rewrite(cast<AtomicRMWInst>(I));
}
