//===- Stacks.cpp - Which kernels get the stack that they need ------------===//

#include "device/calls/Stacks.h"
#include "device/calls/Targets.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace warptally;

/// PTX passes nothing in less.
static constexpr uint64_t LeastBytes = 4;

static std::vector<uint64_t> prototypeOf(const FunctionType &Signature, AttributeList Attributes,
                                         const DataLayout &DL) {
  auto SizeOf = [&](Type *Ty) {
    return Ty->isSized() ? std::max<uint64_t>(DL.getTypeAllocSize(Ty), LeastBytes) : 0;
  };
  std::vector<uint64_t> Sizes = {SizeOf(Signature.getReturnType())};
  for (auto [At, Ty] : enumerate(Signature.params())) {
    Type *ByValue = Attributes.getParamByValType(At);
    Sizes.push_back(SizeOf(ByValue ? ByValue : Ty));
  }
  return Sizes;
}

Stacks::Stacks(const Module &M) {
  for (const Function &F : M)
    if (mayBeCalledIndirectly(F))
      AddressTaken[prototypeOf(*F.getFunctionType(), F.getAttributes(), M.getDataLayout())]
          .push_back(&F);
}

bool Stacks::staysBounded(const Instruction &I) {
  if (const auto *Variable = dyn_cast<AllocaInst>(&I))
    return Variable->isStaticAlloca();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isInlineAsm())
    return true;
  if (const auto *Callee =
          dyn_cast<Function>(Call->getCalledOperand()->stripPointerCastsAndAliases()))
    return isBounded(*Callee);
  return all_of(
      AddressTaken[prototypeOf(*Call->getFunctionType(), Call->getAttributes(), I.getDataLayout())],
      [this](const Function *Target) { return isBounded(*Target); });
}

bool Stacks::isBounded(const Function &F) {
  // While it is being looked at, whatever leads back to it is on a cycle.
  if (auto [Entry, IsNew] = Known.try_emplace(&F, false); !IsNew)
    return Entry->second;
  bool Bounded = all_of(instructions(F), [this](const Instruction &I) { return staysBounded(I); });
  return Known[&F] = Bounded;
}
