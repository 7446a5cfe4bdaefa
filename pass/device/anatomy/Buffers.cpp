//===- Buffers.cpp - Which pointers lead to one parameter or variable -----===//

#include "device/anatomy/Buffers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

static const Value *withoutConstantOffsets(const Value &Pointer) {
  return isa<Constant>(Pointer) ? getUnderlyingObject(&Pointer) : &Pointer;
}

static bool isDynamicSharedArray(const Value &Pointer) {
  const auto *Variable = dyn_cast<GlobalVariable>(withoutConstantOffsets(Pointer));
  return Variable && Variable->isDeclaration() &&
         Variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

/// Empty if \p V is where a pointer comes from.
static SmallVector<const Value *, 2> pointersBehind(const Value &V) {
  if (const auto *Phi = dyn_cast<PHINode>(&V))
    return SmallVector<const Value *, 2>(Phi->incoming_values());
  if (const auto *Choice = dyn_cast<SelectInst>(&V))
    return {Choice->getTrueValue(), Choice->getFalseValue()};
  if (const auto *Frozen = dyn_cast<FreezeInst>(&V))
    return {Frozen->getOperand(0)};
  if (const Value *Base = getUnderlyingObject(&V, /*MaxLookup=*/1); Base != &V)
    return {Base};
  return {};
}

const Value *Buffers::leaderOf(const Value &Pointer) const {
  const Value *Member =
      isDynamicSharedArray(Pointer) ? DynamicShared : withoutConstantOffsets(Pointer);
  auto Leader = Classes.findLeader(Member);
  return Leader == Classes.member_end() ? Member : *Leader;
}

void Buffers::join(const Value &Pointer, const Value &From) {
  if (!isa<ConstantData>(From))
    Classes.unionSets(leaderOf(From), &Pointer);
}

static SmallSetVector<const Value *, 16> pointersUsedIn(ArrayRef<BasicBlock *> Blocks) {
  SmallSetVector<const Value *, 16> Pointers;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      for (const Value *Operand : I.operand_values())
        if (Operand->getType()->isPointerTy() && !isa<ConstantData>(Operand))
          Pointers.insert(withoutConstantOffsets(*Operand));
  return Pointers;
}

Buffers::Buffers(ArrayRef<BasicBlock *> Blocks) {
  SmallSetVector<const Value *, 16> Pointers = pointersUsedIn(Blocks);
  for (const Value *Pointer : Pointers)
    if (isDynamicSharedArray(*Pointer))
      DynamicShared = Pointer;
  SmallVector<const Value *> Roots;
  for (const Value *Pointer : Pointers) {
    SmallVector<const Value *, 2> Behind = pointersBehind(*Pointer);
    if (Behind.empty())
      Roots.push_back(Pointer);
    for (const Value *From : Behind)
      join(*Pointer, *From);
  }
  // A pointer that is loaded again from the same field is the same.
  DenseMap<std::pair<const Value *, int64_t>, const Value *> Fields;
  for (const Value *Root : Roots)
    if (const auto *Load = dyn_cast<LoadInst>(Root)) {
      int64_t Offset = 0;
      const Value *Base = GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset,
                                                           Load->getDataLayout());
      join(*Load, *Fields.try_emplace({leaderOf(*Base), Offset}, Load).first->second);
    }
  for (const Value *Root : Roots) {
    if (isa<Instruction>(Root) && !isa<LoadInst, AllocaInst>(Root))
      Opaque.insert(leaderOf(*Root));
    const auto *Parameter = dyn_cast<Argument>(Root);
    if (!Parameter || !Parameter->hasNoAliasAttr() || !Parameter->onlyReadsMemory())
      Changing.insert(leaderOf(*Root));
  }
}

const Value *Buffers::of(const Value &Pointer) const {
  const Value *Leader = leaderOf(Pointer);
  return Opaque.contains(Leader) ? nullptr : Leader;
}

bool Buffers::mayShare(const Value &A, const Value &B) const {
  const Value *OfA = of(A);
  const Value *OfB = of(B);
  return !OfA || !OfB || OfA == OfB;
}

bool Buffers::isUnchanging(const Value &Pointer) const {
  return !Changing.contains(leaderOf(Pointer));
}
