//===- Forms.cpp - Integers and addresses as polynomials ------------------===//

#include "device/facts/Forms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace warptally;

/// Anything larger or deeper is an atom.
static constexpr size_t MostTerms = 24, MostFactors = 6, DeepestForm = 200, DeepestScale = 4;
static constexpr unsigned IndexBits = 32;

const BasicBlock *Atom::origin() const {
  const auto *I = dyn_cast<Instruction>(V);
  return I ? I->getParent() : dyn_cast<BasicBlock>(V);
}

static std::optional<Form> multiply(const Form &Left, const Form &Right) {
  if (Left.size() * Right.size() > MostTerms)
    return std::nullopt;
  Form Result;
  for (const auto &[First, Factor] : Left) {
    for (const auto &[Second, Other] : Right) {
      Product Both = First;
      append_range(Both, Second);
      if (Both.size() > MostFactors)
        return std::nullopt;
      sort(Both);
      addTo(Result, {{Both, Factor}}, Other);
    }
  }
  return Result;
}

static Form constantForm(uint64_t Value) {
  return Value ? Form{{{}, Value}} : Form{};
}

/// Whether \p V is scaled by 2^Bits after any extension, so that its form is exact for as many bits
/// more than the low 32.
static bool isScaled(Value *V, uint64_t Bits, unsigned Depth = 0) {
  using namespace PatternMatch;
  Value *Left = nullptr;
  Value *Right = nullptr;
  uint64_t Number = 0;
  if (match(V, m_ConstantInt(Number)))
    return uint64_t(countr_zero(Number)) >= Bits;
  if (match(V, m_Shl(m_Value(), m_ConstantInt(Number))))
    return Number >= Bits;
  if (Depth == DeepestScale)
    return false;
  if (match(V, m_Mul(m_Value(Left), m_Value(Right))))
    return isScaled(Left, Bits, Depth + 1) || isScaled(Right, Bits, Depth + 1);
  return (match(V, m_AddLike(m_Value(Left), m_Value(Right))) ||
          match(V, m_Sub(m_Value(Left), m_Value(Right)))) &&
         isScaled(Left, Bits, Depth + 1) && isScaled(Right, Bits, Depth + 1);
}

/// A shift of 64 bits by at most 32, of a multiple, leaves the low 32 bits exact.
static std::optional<Form> shiftRight(Form F, uint64_t Bits) {
  for (uint64_t &Factor : make_second_range(F)) {
    if (Bits > IndexBits || uint64_t(countr_zero(Factor)) < Bits)
      return std::nullopt;
    Factor = int64_t(Factor) >> Bits;
  }
  return F;
}

Form Forms::atomFor(Value *V, Atom::Kinds Kind, unsigned TrailingZeros) {
  auto [Entry, IsNew] = Numbers.try_emplace({V, Kind}, Atoms.size());
  if (IsNew && Kind == Atom::Opaque && V->getType()->isIntOrPtrTy())
    TrailingZeros = computeKnownBits(V, DL).countMinTrailingZeros();
  if (IsNew)
    Atoms.push_back({Kind, V, TrailingZeros});
  return {{{Entry->second}, 1}};
}

std::optional<Form> Forms::expandElement(GEPOperator &GEP, unsigned Depth) {
  unsigned Bits = DL.getIndexTypeSizeInBits(GEP.getType());
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(Bits, 0);
  if (!GEP.collectOffset(DL, Bits, Indices, Offset))
    return std::nullopt;
  Form Result = expand(GEP.getPointerOperand(), Depth);
  addTo(Result, constantForm(Offset.getSExtValue()));
  for (auto &[Index, Scale] : Indices)
    addTo(Result, expand(Index, Depth), Scale.getSExtValue());
  return Result;
}

static bool isIndexOrPointer(const Type *Ty) {
  return Ty->isPointerTy() || Ty->isIntegerTy(IndexBits) || Ty->isIntegerTy(2 * IndexBits);
}

std::optional<Form> Forms::expandOperation(Operator &Op, unsigned Depth) {
  using namespace PatternMatch;
  if (auto *GEP = dyn_cast<GEPOperator>(&Op))
    return expandElement(*GEP, Depth);
  Value *Left = nullptr;
  Value *Right = nullptr;
  uint64_t Bits = 0;
  auto Combine = [&](Form Total, Value *V, uint64_t Factor) {
    addTo(Total, expand(V, Depth), Factor);
    return Total;
  };
  if (match(&Op, m_AddLike(m_Value(Left), m_Value(Right))))
    return Combine(expand(Left, Depth), Right, 1);
  if (match(&Op, m_Sub(m_Value(Left), m_Value(Right))))
    return Combine(expand(Left, Depth), Right, -1);
  if (match(&Op, m_Not(m_Value(Left))))
    return Combine(constantForm(-1), Left, -1);
  if (match(&Op, m_Shl(m_Value(Left), m_ConstantInt(Bits))) && Bits < uint64_t(2) * IndexBits)
    return Combine({}, Left, uint64_t(1) << Bits);
  if (match(&Op, m_Mul(m_Value(Left), m_Value(Right)))) {
    Form First = expand(Left, Depth);
    return multiply(First, expand(Right, Depth));
  }
  if (Op.getType()->isIntegerTy(2 * IndexBits)) {
    if (match(&Op, m_Shr(m_Value(Left), m_ConstantInt(Bits))) && isScaled(Left, Bits))
      return shiftRight(expand(Left, Depth), Bits);
    if (match(&Op, m_And(m_Value(Left), m_SpecificInt(UINT32_MAX))))
      return expand(Left, Depth);
  }
  // A cast to another address space moves all lanes by the start of its window.
  bool KeepsValue =
      is_contained({Instruction::ZExt, Instruction::SExt, Instruction::Trunc, Instruction::PtrToInt,
                    Instruction::IntToPtr, Instruction::AddrSpaceCast},
                   Op.getOpcode()) ||
      isa<FreezeInst>(Op);
  if (KeepsValue && isIndexOrPointer(Op.getOperand(0)->getType()))
    return expand(Op.getOperand(0), Depth);
  return std::nullopt;
}

Form Forms::expand(Value *V, unsigned Depth) {
  if (auto Known = Expanded.find(V); Known != Expanded.end())
    return Known->second;
  std::optional<Form> Result;
  auto *Op = dyn_cast<Operator>(V);
  if (auto *Number = dyn_cast<ConstantInt>(V); Number && Number->getBitWidth() <= 2 * IndexBits)
    Result = constantForm(Number->getSExtValue());
  else if (Op && isIndexOrPointer(V->getType()) && Depth < DeepestForm)
    Result = expandOperation(*Op, Depth + 1);
  if (!Result || Result->size() > MostTerms)
    Result = atomFor(V);
  return Expanded[V] = *Result;
}

Form Forms::resolveAtom(unsigned Number) {
  if (auto Known = Resolved.find(Number); Known != Resolved.end())
    return Known->second;
  Form Itself = Resolved[Number] = {{{Number}, 1}};
  auto *Phi = Atoms[Number].Kind == Atom::Opaque ? dyn_cast<PHINode>(Atoms[Number].V) : nullptr;
  const Loop *L = Phi ? Loops.getLoopFor(Phi->getParent()) : nullptr;
  if (!L || L->getHeader() != Phi->getParent() || !L->getLoopLatch() ||
      !isIndexOrPointer(Phi->getType()))
    return Itself;

  Form Step = expand(Phi->getIncomingValueForBlock(L->getLoopLatch()));
  addTo(Step, Itself, -1);
  std::optional<Form> Moved;
  if (isInvariantIn(Step, *L)) {
    Form Each = resolve(Step);
    Moved = multiply(Each, atomFor(L->getHeader(), Atom::Trip));
  } else if (!Lanes.isUniformAt(Phi, *L->getHeader()) && all_of(Step, [&](const auto &Term) {
               return isUniformAt(Term.first, *L->getLoopLatch());
             })) {
    unsigned Zeros = IndexBits;
    for (const auto &[P, Factor] : Step)
      Zeros = std::min(Zeros, trailingZerosOf(P, Factor));
    Moved = atomFor(Phi, Atom::Drift, Zeros);
  }
  if (!Moved)
    return Itself;
  addTo(*Moved, of(Phi->getIncomingValueForBlock(L->getLoopPreheader())));
  return Resolved[Number] = *Moved;
}

Form Forms::resolve(const Form &F) {
  Form Result;
  for (const auto &[P, Factor] : F) {
    std::optional<Form> Term = constantForm(1);
    for (unsigned Number : P)
      if (Term)
        Term = multiply(*Term, resolveAtom(Number));
    addTo(Result, Term.value_or(Form{{P, 1}}), Factor);
  }
  return Result;
}

bool Forms::isUniformAt(const Product &P, const BasicBlock &Block) const {
  return all_of(P, [&](unsigned Number) {
    const Atom &A = Atoms[Number];
    return A.Kind == Atom::Opaque ? Lanes.isUniformAt(A.V, Block)
                                  : Lanes.isFromSameTrip(*A.origin(), Block);
  });
}

bool Forms::isInvariantIn(const Product &P, const Loop &L) const {
  return none_of(P, [&](unsigned Number) {
    const BasicBlock *Origin = Atoms[Number].origin();
    return Origin && L.contains(Origin);
  });
}

bool Forms::isInvariantIn(const Form &F, const Loop &L) const {
  return all_of(make_first_range(F), [&](const Product &P) { return isInvariantIn(P, L); });
}

bool Forms::hasLoads(const Form &F) const {
  return any_of(make_first_range(F), [&](const Product &P) {
    return any_of(P, [&](unsigned Number) { return isa<LoadInst>(Atoms[Number].V); });
  });
}

unsigned Forms::trailingZerosOf(const Product &P, uint64_t Factor) const {
  unsigned Zeros = countr_zero(Factor);
  for (unsigned Number : P)
    Zeros += Atoms[Number].TrailingZeros;
  return Zeros;
}
