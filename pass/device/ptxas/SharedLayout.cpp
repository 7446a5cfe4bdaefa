//===- SharedLayout.cpp - What ptxas knows of shared addresses ------------===//
//
// ptxas follows the low bits of each register through arithmetic. It does no algebra, so it cannot
// see that 23 * i + i is even. It loses them in a difference or a shift to the right, and where
// values meet it keeps only their common alignment.
//
//===----------------------------------------------------------------------===//

#include "device/ptxas/SharedLayout.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned LowWidth = 4;

static KnownBits exactly(uint64_t Number) {
  return KnownBits::makeConstant(APInt(64, Number).trunc(LowWidth));
}

static KnownBits endingInZeros(unsigned Count) {
  KnownBits Bits(LowWidth);
  Bits.Zero.setLowBits(std::min(Count, LowWidth));
  return Bits;
}

static bool canBeAddress(const Value &V) {
  return V.getType()->isPointerTy() ||
         (V.getType()->isIntegerTy() && V.getType()->getIntegerBitWidth() >= LowWidth);
}

static void collectVariables(const Value *V, SmallPtrSetImpl<const Value *> &Used) {
  if (isa<GlobalVariable>(V))
    Used.insert(V);
  else if (const auto *Expr = dyn_cast<ConstantExpr>(V))
    for (const Value *Operand : Expr->operand_values())
      collectVariables(Operand, Used);
}

/// Static variables lie in the order of their declarations. Dynamic memory is fully aligned. In
/// relocatable code ptxas knows only the alignment that each declares.
void SharedLayout::placeVariables(const Twin &T) {
  SmallPtrSet<const Value *, 8> Used;
  for (const Clone &C : T.Clones)
    for (const Instruction &I : instructions(*C.F))
      for (const Value *Operand : I.operand_values())
        collectVariables(Operand, Used);

  uint64_t End = 0;
  for (const GlobalVariable &G : T.kernel().getParent()->globals()) {
    if (G.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED || !Used.contains(&G))
      continue;
    Align Declared = G.getAlign().value_or(DL.getPrefTypeAlign(G.getValueType()));
    if (T.IsRelocatable || G.isDeclaration()) {
      LowBits[&G] = endingInZeros(T.IsRelocatable ? Log2(Declared) : LowWidth);
      continue;
    }
    Offsets[&G] = End = alignTo(End, Declared);
    LowBits[&G] = exactly(End);
    End += DL.getTypeAllocSize(G.getValueType());
  }
}

SharedLayout::SharedLayout(const Twin &T, const Function &F) : DL(F.getDataLayout()) {
  placeVariables(T);
  ReversePostOrderTraversal<const Function *> Blocks(&F);
  for (bool HasChanged = !LowBits.empty(); std::exchange(HasChanged, false);)
    for (const BasicBlock *Block : Blocks)
      for (const Instruction &I : make_filter_range(*Block, canBeAddress)) {
        KnownBits Found = compute(cast<Operator>(I));
        auto [Known, IsNew] = LowBits.try_emplace(&I, Found);
        Found = Found.intersectWith(Known->second);
        HasChanged |= IsNew || Found != Known->second;
        Known->second = Found;
      }
}

/// A value that comes round a loop is taken to be zero until it has been reached.
KnownBits SharedLayout::lowBitsOf(const Value &V) const {
  if (!canBeAddress(V))
    return KnownBits(LowWidth);
  if (auto Known = LowBits.find(&V); Known != LowBits.end())
    return Known->second;
  if (const auto *Number = dyn_cast<ConstantInt>(&V))
    return KnownBits::makeConstant(Number->getValue().trunc(LowWidth));
  if (isa<ConstantExpr>(V))
    return compute(cast<Operator>(V));
  return isa<Instruction, UndefValue>(V) ? exactly(0) : KnownBits(LowWidth);
}

KnownBits SharedLayout::computeAddress(const GEPOperator &GEP) const {
  APInt Fixed(DL.getIndexTypeSizeInBits(GEP.getType()), 0);
  SmallMapVector<Value *, APInt, 4> Terms;
  if (!GEP.collectOffset(DL, Fixed.getBitWidth(), Terms, Fixed))
    return KnownBits(LowWidth);
  KnownBits Sum =
      KnownBits::add(lowBitsOf(*GEP.getPointerOperand()), exactly(Fixed.getZExtValue()));
  for (const auto &[Index, Scale] : Terms)
    Sum = KnownBits::add(Sum, KnownBits::mul(lowBitsOf(*Index), exactly(Scale.getZExtValue())));
  return Sum;
}

KnownBits SharedLayout::computeChoice(User::const_op_range Choices) const {
  unsigned Zeros = LowWidth;
  for (const Value *Choice : Choices)
    Zeros = std::min(Zeros, lowBitsOf(*Choice).countMinTrailingZeros());
  return endingInZeros(Zeros);
}

KnownBits SharedLayout::compute(const Operator &Op) const {
  auto Operand = [&](unsigned Index) { return lowBitsOf(*Op.getOperand(Index)); };
  switch (Op.getOpcode()) {
  case Instruction::GetElementPtr:
    return computeAddress(cast<GEPOperator>(Op));
  case Instruction::PHI:
    return computeChoice(Op.operands());
  case Instruction::Select:
    return computeChoice(drop_begin(Op.operands()));
  case Instruction::Add:
    return KnownBits::add(Operand(0), Operand(1));
  case Instruction::Sub:
    return isa<Constant>(Op.getOperand(0)) ? computeChoice(Op.operands()) : KnownBits(LowWidth);
  case Instruction::Mul:
    return KnownBits::mul(Operand(0), Operand(1));
  case Instruction::And:
    return Operand(0) & Operand(1);
  case Instruction::Or:
    return Operand(0) | Operand(1);
  case Instruction::Xor:
    return Operand(0) ^ Operand(1);
  case Instruction::Shl:
    if (const auto *Places = dyn_cast<ConstantInt>(Op.getOperand(1)))
      return KnownBits::mul(Operand(0), exactly(uint64_t{1} << Places->getLimitedValue(LowWidth)));
    return computeChoice(drop_end(Op.operands()));
  default:
    return Instruction::isCast(Op.getOpcode()) || isa<FreezeInst>(Op) ? Operand(0)
                                                                      : KnownBits(LowWidth);
  }
}

std::optional<unsigned> SharedLayout::placeIn(const Access &A, unsigned Bytes) const {
  if (LowBits.empty())
    return std::nullopt;
  KnownBits Place = KnownBits::add(lowBitsOf(*A.Pointer), exactly(A.Offset)).trunc(Log2_32(Bytes));
  return Place.isConstant() ? std::optional(Place.getConstant().getZExtValue()) : std::nullopt;
}

std::optional<int64_t> SharedLayout::distance(const Access &A, const Access &B,
                                              ScalarEvolution &SE) const {
  if (A.Variable == B.Variable)
    return distanceBetween(A, B, SE);
  auto AddressOf = [&](const Access &Each) -> std::optional<int64_t> {
    int64_t Within = 0;
    auto Start = Offsets.find(GetPointerBaseWithConstantOffset(Each.Pointer, Within, DL));
    if (Start == Offsets.end())
      return std::nullopt;
    return Start->second + Within + Each.Offset;
  };
  std::optional<int64_t> To = AddressOf(A);
  std::optional<int64_t> From = AddressOf(B);
  return To && From ? std::optional(*To - *From) : std::nullopt;
}
