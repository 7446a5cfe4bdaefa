//===- Patterns.cpp - What about an address decides its cost --------------===//

#include "device/facts/Patterns.h"
#include "abi/abi.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned DeepestStride = 5, LaneBits = 5;

/// Moving all lanes by a multiple of this keeps the cost. Elements are aligned to their size.
static uint64_t periodOf(const Access &A) {
  if (A.Rule == CostRule::PastCache)
    return LineSize;
  if (A.mayBeGlobal())
    return SectorSize;
  return A.Size < WordSize ? WordSize : 1;
}

Pattern Patterns::of(const Access &A, bool OfPartner) {
  Form Address = Values.of(OfPartner ? A.Partner : A.Pointer);
  if (!OfPartner)
    addTo(Address, {{{}, uint64_t(A.Offset)}});
  Pattern Result;
  uint64_t Period = periodOf(A);
  // The source of a copy is chosen to be null where it only writes zeros.
  auto MayBeNull = [&](unsigned Number) {
    const Value *V = Values.atom(Number).V;
    return OfPartner && isa<SelectInst>(V) && V->getType()->isPointerTy();
  };
  for (const auto &[P, Factor] : Address) {
    if (!Values.isUniformAt(P, *A.Inst->getParent()) || any_of(P, MayBeNull))
      Result.Spread[P] = Factor;
    // However well it is aligned, the base of a generic pointer decides its space.
    else if (Values.trailingZerosOf(P, Factor) < Log2_64(Period) ||
             (A.Where == Space::Generic && Factor % 2))
      Result.Shift[P] = Factor % Period;
  }
  return Result;
}

/// Whether \p V is the lane's number plus a multiple of 32 that all lanes have in common.
bool Patterns::countsLanesFromZero(Value *V, const BasicBlock &Block, unsigned Depth) {
  Form F = Values.of(V);
  auto IsWidth = [&](unsigned Number) {
    return specialRegisterOf(Values.atom(Number).V) == "ntid.x";
  };
  auto IsLane = [&](const Product &P) {
    return P.size() == 1 &&
           is_contained({"tid.x", "laneid"}, specialRegisterOf(Values.atom(P.front()).V));
  };
  return laneStrideOf(F, Block, Depth) == 1 &&
         count_if(F, [&](const auto &Term) { return IsLane(Term.first); }) == 1 &&
         all_of(F, [&](const auto &Term) {
           const auto &[P, Factor] = Term;
           return IsLane(P) ? Factor == 1
                            : any_of(P, IsWidth) || Values.trailingZerosOf(P, Factor) >= LaneBits;
         });
}

std::optional<int64_t> Patterns::laneStrideOf(unsigned Number, const BasicBlock &Block,
                                              unsigned Depth) {
  using namespace PatternMatch;
  if (Values.isUniformAt({Number}, Block))
    return 0;
  Atom A = Values.atom(Number);
  StringRef Register = specialRegisterOf(A.V);
  if (is_contained({"tid.x", "laneid", "tid.y", "tid.z"}, Register))
    return is_contained({"tid.x", "laneid"}, Register);
  auto *I = dyn_cast<Instruction>(A.V);
  if (!I || !isa<BinaryOperator, CastInst, CmpInst, SelectInst>(I) || Depth >= DeepestStride ||
      !Lanes.isFromSameTrip(*I->getParent(), Block))
    return std::nullopt;
  if (all_of(I->operand_values(), [&](Value *Operand) {
        return laneStrideOf(Values.of(Operand), Block, Depth + 1) == 0;
      }))
    return 0;

  // What is left are ways to split an index into its warp and its lane.
  uint64_t Right = 0;
  if (!match(I, m_BinOp(m_Value(), m_ConstantInt(Right))) ||
      !countsLanesFromZero(I->getOperand(0), Block, Depth + 1))
    return std::nullopt;
  uint64_t LanePart = Right % WT_WARP_SIZE;
  unsigned Opcode = I->getOpcode();
  if ((Opcode == Instruction::And && LanePart == WT_WARP_SIZE - 1) ||
      (Opcode == Instruction::URem && !LanePart))
    return 1;
  if ((is_contained({Instruction::And, Instruction::UDiv}, Opcode) && !LanePart) ||
      (is_contained({Instruction::LShr, Instruction::AShr}, Opcode) && Right >= LaneBits))
    return 0;
  return std::nullopt;
}

std::optional<int64_t> Patterns::laneStrideOf(const Form &F, const BasicBlock &Block,
                                              unsigned Depth) {
  uint64_t Stride = 0;
  for (const auto &[P, Factor] : F) {
    for (unsigned Number : P) {
      std::optional<int64_t> Own = laneStrideOf(Number, Block, Depth);
      if (!Own || (*Own && P.size() > 1))
        return std::nullopt;
      Stride += *Own * Factor;
    }
  }
  return Stride;
}

unsigned Patterns::seamlessWidthOf(const Form &F) const {
  auto FactorOf = [&](StringRef Register) {
    for (const auto &[P, Factor] : F)
      if (P.size() == 1 && specialRegisterOf(Values.atom(P.front()).V) == Register)
        return int64_t(Factor);
    return int64_t(0);
  };
  int64_t Across = FactorOf("tid.x");
  int64_t Down = FactorOf("tid.y");
  bool IsTile = F.size() == 2 && Across > 0 && Down > 0 && Down % Across == 0;
  return IsTile && isUInt<32>(Down / Across) ? Down / Across : 0;
}

std::optional<Form> Patterns::stepOf(const Pattern &P, const Loop &L) const {
  if (!Values.isInvariantIn(P.Spread, L))
    return std::nullopt;
  Form Step;
  for (const auto &[Term, Factor] : P.Shift) {
    if (Values.isInvariantIn(Term, L))
      continue;
    Product Rest = Term;
    auto *Trip = find_if(Rest, [&](unsigned Number) {
      return Values.atom(Number).Kind == Atom::Trip && Values.atom(Number).V == L.getHeader();
    });
    if (Trip == Rest.end())
      return std::nullopt;
    Rest.erase(Trip);
    if (!Values.isInvariantIn(Rest, L) ||
        any_of(Rest, [&](unsigned Number) { return Values.atom(Number).Kind != Atom::Opaque; }))
      return std::nullopt;
    Step[Rest] = Factor;
  }
  return Step;
}
