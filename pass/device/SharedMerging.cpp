//===- SharedMerging.cpp - The shared accesses that ptxas will merge ------===//
//
// The rules are read off the machine code of ptxas 13.0. Loads of whole words become one if they
// cover three words of an aligned 16 bytes, or both of an aligned 8, and no store lies between
// them. Two or four stores of one size, from 2 bytes up, become one if they fill an aligned range.
//
//===----------------------------------------------------------------------===//

#include "device/SharedMerging.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned WordBytes = 4;
/// How far ahead to look for an access's neighbours, which keeps long blocks linear.
static constexpr size_t Window = 128;
static constexpr unsigned DeepestSum = 8;

std::optional<int64_t> warptally::distanceBetween(const Access &A, const Access &B,
                                                  ScalarEvolution &SE) {
  if (A.Pointer->getType() != B.Pointer->getType())
    return std::nullopt;
  std::optional<APInt> Distance =
      SE.computeConstantDifference(SE.getSCEV(A.Pointer), SE.getSCEV(B.Pointer));
  if (!Distance)
    return std::nullopt;
  return Distance->getSExtValue() + A.Offset - B.Offset;
}

static void collectVariables(const Value *V, SmallPtrSetImpl<const Value *> &Used) {
  if (isa<GlobalVariable>(V))
    Used.insert(V);
  else if (const auto *Expr = dyn_cast<ConstantExpr>(V))
    for (const Value *Operand : Expr->operand_values())
      collectVariables(Operand, Used);
}

SharedMerging::SharedMerging(const Twin &T) : IsRelocatable(T.IsRelocatable) {
  SmallPtrSet<const Value *, 8> Used;
  for (const Clone &C : T.Clones)
    for (const Instruction &I : instructions(*C.F))
      for (const Value *Operand : I.operand_values())
        collectVariables(Operand, Used);

  // Static variables lie in the order of their declarations. Dynamic memory is fully aligned.
  // In relocatable code ptxas knows only the alignment that each declares.
  const DataLayout &DL = T.kernel().getDataLayout();
  uint64_t End = 0;
  for (const GlobalVariable &G : T.kernel().getParent()->globals()) {
    if (G.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED || !Used.contains(&G))
      continue;
    if (G.isDeclaration() || IsRelocatable) {
      Offsets[&G] = 0;
      continue;
    }
    Offsets[&G] = End = alignTo(End, G.getAlign().value_or(DL.getPrefTypeAlign(G.getValueType())));
    End += DL.getTypeAllocSize(G.getValueType());
  }
}

/// \p S modulo the power of two \p Bytes, if that is the same whenever it is evaluated.
static std::optional<unsigned> remainderOf(const SCEV *S, unsigned Bytes, ScalarEvolution &SE) {
  if (SE.getMinTrailingZeros(S) >= Log2_32(Bytes))
    return 0;
  if (const auto *Constant = dyn_cast<SCEVConstant>(S))
    return Constant->getAPInt().getZExtValue() % Bytes;
  if (const auto *Loop = dyn_cast<SCEVAddRecExpr>(S))
    return remainderOf(Loop->getStepRecurrence(SE), Bytes, SE) == 0U
               ? remainderOf(Loop->getStart(), Bytes, SE)
               : std::nullopt;
  if (!isa<SCEVAddExpr>(S))
    return std::nullopt;
  unsigned Sum = 0;
  for (const SCEV *Operand : S->operands()) {
    std::optional<unsigned> Part = remainderOf(Operand, Bytes, SE);
    if (!Part)
      return std::nullopt;
    Sum += *Part;
  }
  return Sum % Bytes;
}

/// Whether each term of the sum \p V, times \p Scale, has a known remainder. ptxas needs that:
/// unlike scalar evolution, it does not see that 23 * i + i is even.
static bool hasPlainTerms(Value *V, uint64_t Scale, unsigned Bytes, ScalarEvolution &SE,
                          unsigned Depth = 0) {
  auto Follow = [&](Value *Term, uint64_t Factor) {
    return hasPlainTerms(Term, Scale * Factor, Bytes, SE, Depth + 1);
  };
  if (Scale % Bytes == 0 || Depth == DeepestSum)
    return true;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(V)) {
    APInt Fixed(GEP->getDataLayout().getIndexTypeSizeInBits(V->getType()), 0);
    SmallMapVector<Value *, APInt, 4> Terms;
    GEP->collectOffset(GEP->getDataLayout(), Fixed.getBitWidth(), Terms, Fixed);
    return Follow(GEP->getPointerOperand(), 1) && all_of(Terms, [&](const auto &Term) {
             return Follow(Term.first, Term.second.getZExtValue());
           });
  }
  if (V->getType()->isPointerTy())
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (I && isa<SExtInst, ZExtInst>(I))
    return Follow(I->getOperand(0), 1);
  if (I && I->getOpcode() == Instruction::Add)
    return Follow(I->getOperand(0), 1) && Follow(I->getOperand(1), 1);
  const SCEV *Scaled = SE.getMulExpr(SE.getSCEV(V), SE.getConstant(V->getType(), Scale % Bytes));
  return remainderOf(Scaled, Bytes, SE).has_value();
}

/// Whether \p A could become part of an access of \p Bytes.
static bool isMergeable(const Access &A, unsigned Bytes) {
  if (A.Where != Space::Shared || A.Rule != CostRule::Plain || A.IsOrdered || A.Guard ||
      A.Via == Origin::Matrix || A.Size > Bytes)
    return false;
  return A.What == Operation::Load
             ? A.Size >= WordBytes
             : A.What == Operation::Store && A.Size >= std::max(2U, Bytes / 4);
}

static bool canJoin(const Access &Other, const Access &First, unsigned Bytes) {
  return isMergeable(Other, Bytes) && Other.What == First.What &&
         (First.What == Operation::Load || Other.Size == First.Size);
}

/// Whether \p Other keeps later accesses from merging with \p First.
static bool separates(const Access &Other, const Access &First) {
  return Other.What != First.What &&
         (First.What == Operation::Load || Other.Where != Space::Global);
}

/// The offset of \p A from the last address that is a multiple of \p Bytes.
std::optional<unsigned> SharedMerging::placeIn(const Access &A, unsigned Bytes,
                                               ScalarEvolution &SE) const {
  const SCEV *Address = SE.getSCEV(A.Pointer);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Address));
  if (!Base || Base->getValue() != A.Variable || !Offsets.contains(A.Variable))
    return std::nullopt;
  if (IsRelocatable && A.Variable->getAlign().valueOrOne() < Bytes)
    return std::nullopt;
  std::optional<unsigned> Within = remainderOf(SE.removePointerBase(Address), Bytes, SE);
  if (!Within || !hasPlainTerms(A.Pointer, 1, Bytes, SE))
    return std::nullopt;
  return (Offsets.lookup(A.Variable) + *Within + A.Offset) % Bytes;
}

/// Like distanceBetween, but also from one static variable to another.
std::optional<int64_t> SharedMerging::distanceInLayout(const Access &A, const Access &B,
                                                       ScalarEvolution &SE) const {
  if (A.Variable == B.Variable || IsRelocatable)
    return distanceBetween(A, B, SE);
  auto AddressOf = [&](const Access &Each) -> std::optional<int64_t> {
    int64_t Within = 0;
    const Value *Base =
        GetPointerBaseWithConstantOffset(Each.Pointer, Within, Each.Inst->getDataLayout());
    if (Base != Each.Variable || !Offsets.contains(Each.Variable) || Each.Variable->isDeclaration())
      return std::nullopt;
    return Offsets.lookup(Each.Variable) + Within + Each.Offset;
  };
  std::optional<int64_t> To = AddressOf(A);
  std::optional<int64_t> From = AddressOf(B);
  return To && From ? std::optional(*To - *From) : std::nullopt;
}

/// Widens the first access of each set that merges, and gives the others a size of zero.
void SharedMerging::mergeTo(unsigned Bytes, MutableArrayRef<Access> Run,
                            ScalarEvolution &SE) const {
  for (auto [Index, First] : enumerate(Run)) {
    std::optional<unsigned> Place =
        isMergeable(First, Bytes) ? placeIn(First, Bytes, SE) : std::nullopt;
    if (!Place)
      continue;
    SmallVector<Access *, 4> Others;
    unsigned Covered = maskTrailingOnes<unsigned>(First.Size) << *Place;
    for (Access &Other : Run.drop_front(Index + 1).take_front(Window)) {
      if (separates(Other, First))
        break;
      if (!canJoin(Other, First, Bytes))
        continue;
      std::optional<int64_t> Distance = distanceInLayout(Other, First, SE);
      if (Distance && uint64_t(*Distance + *Place) < Bytes) {
        Covered |= maskTrailingOnes<unsigned>(Other.Size) << (*Distance + *Place);
        Others.push_back(&Other);
      }
    }
    unsigned MayMiss = Bytes == 16 && First.What == Operation::Load ? WordBytes : 0;
    if (Others.empty() || popcount(Covered) + MayMiss < Bytes)
      continue;
    First.Offset -= *Place;
    First.Size = Bytes;
    for (Access *Other : Others)
      Other->Size = 0;
  }
}

void SharedMerging::merge(std::vector<Access> &Accesses, ScalarEvolution &SE) const {
  for (unsigned Bytes : {16, 8, 4})
    mergeTo(Bytes, Accesses, SE);
  erase_if(Accesses, [](const Access &A) { return A.Size == 0; });
}
