//===- Bases.cpp - Which pointer an address is an offset from -------------===//

#include "device/Bases.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace warptally;

static SmallVector<const Value *> basesOf(const Value &Pointer) {
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(&Pointer, Bases, nullptr, 0);
  sort(Bases);
  return Bases;
}

bool warptally::haveSameBases(const Value &A, const Value &B) {
  return &A == &B || basesOf(A) == basesOf(B);
}

std::optional<ArgumentWord> warptally::argumentBehind(const Value &Pointer) {
  SmallVector<const Value *> Bases = basesOf(Pointer);
  if (Bases.size() != 1)
    return std::nullopt;
  const Value *Base = Bases.front();
  const auto *Field = dyn_cast<LoadInst>(Base);
  int64_t Offset = 0;
  if (Field)
    Base = GetPointerBaseWithConstantOffset(Field->getPointerOperand(), Offset,
                                            Field->getDataLayout());
  const auto *Arg = dyn_cast<Argument>(Base);
  if (!Arg || Arg->getParent()->getCallingConv() != CallingConv::PTX_Kernel || Offset < 0 ||
      Arg->hasByValAttr() != (Field != nullptr) || (Field && !Arg->onlyReadsMemory()))
    return std::nullopt;
  return ArgumentWord{Arg->getArgNo(), uint64_t(Offset)};
}
