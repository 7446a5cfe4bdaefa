//===- Costs.cpp - What ptxas makes of one instruction --------------------===//
//
// The lengths are those of the usual path in sm_90's machine code. Where there are samples, they
// only divide those of a line among its steps.
//
//===----------------------------------------------------------------------===//

#include "device/CallText.h"
#include "device/anatomy/Body.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace warptally;

static bool hasDouble(const Instruction &I) {
  auto IsDouble = [](const Value *V) { return V->getType()->getScalarType()->isDoubleTy(); };
  return IsDouble(&I) || any_of(I.operand_values(), IsDouble);
}

static bool hasOpcode(const Instruction &I, ArrayRef<StringRef> Opcodes, StringRef Modifier = "") {
  return hasMnemonic(I, [&](const Mnemonic &Name) {
    return is_contained(Opcodes, Name.opcode()) && (Modifier.empty() || Name.has(Modifier));
  });
}

bool warptally::isWaitForBlock(const Instruction &I) {
  return hasMnemonic(I, [](const Mnemonic &Name) {
    return is_contained({"barrier", "bar"}, Name.opcode()) && !Name.has("warp") &&
           !Name.has("arrive");
  });
}

bool warptally::isExchangeOfLanes(const Instruction &I) {
  return hasOpcode(I, {"shfl", "match", "redux"});
}

StringRef warptally::slowDivisionType(const Instruction &I) {
  if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)))
    return I.getType()->getScalarSizeInBits() > 32 ? "i64" : "i32";
  if (I.getOpcode() != Instruction::FDiv)
    return "";
  if (hasDouble(I))
    return "f64";
  return I.hasApproxFunc() ? "" : "f32";
}

StringRef warptally::mathFunctionOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  return Loc && Loc->getFilename().ends_with("__clang_cuda_math.h")
             ? Loc->getScope()->getSubprogram()->getName()
             : "";
}

static bool isFusedAway(const Instruction &I) {
  return I.getOpcode() == Instruction::FMul && I.hasAllowContract() && I.hasOneUse() &&
         is_contained({Instruction::FAdd, Instruction::FSub}, I.user_back()->getOpcode());
}

static bool takesNoInstruction(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  if (I.isTerminator())
    return I.getNumSuccessors() < 2;
  return isa<PHINode, AllocaInst, FreezeInst, AddrSpaceCastInst, BitCastInst, ZExtInst, SExtInst,
             TruncInst, ExtractElementInst, InsertElementInst, ExtractValueInst, InsertValueInst,
             PtrToIntInst, IntToPtrInst, UnaryOperator>(I) ||
         (Intrinsic && Intrinsic->isAssumeLikeIntrinsic()) ||
         (GEP && GEP->hasAllConstantIndices()) || isFusedAway(I) ||
         hasOpcode(I, {"fabs", "lohi"}) || hasOpcode(I, {"d2i"}, "hi") ||
         hasOpcode(I, {"d2i"}, "lo");
}

static MachineCost costOfDivision(StringRef Type) {
  if (Type == "f32")
    return {10, 0, 2};
  if (Type == "f64")
    return {16, 8, 1};
  return {Type == "i32" ? 20U : 40U, 0, 3};
}

static bool takesSpecialUnit(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    if (is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::bitreverse,
                      Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc, Intrinsic::rint,
                      Intrinsic::exp2},
                     Intrinsic->getIntrinsicID()))
      return true;
  return isa<FPToSIInst, FPToUIInst>(I) || I.getOpcode() == Instruction::FDiv ||
         (isa<CastInst>(I) && hasDouble(I)) || hasOpcode(I, {"f2i", "d2i", "d2f", "i2d"}) ||
         hasMnemonic(I, [](const Mnemonic &Name) { return Name.has("approx"); });
}

/// An angle is scaled first, and so is a number that may be subnormal, with a test and back.
static unsigned instructionsAroundSpecial(const Instruction &I) {
  if (hasOpcode(I, {"sin", "cos"}))
    return 2;
  bool IsScaled = I.getOpcode() == Instruction::FDiv ||
                  hasOpcode(I, {"ex2", "lg2", "sqrt", "rsqrt", "div"}, "approx");
  bool Flushes = I.getFunction()->getDenormalMode(APFloat::IEEEsingle()).outputsAreZero() ||
                 hasMnemonic(I, [](const Mnemonic &Name) { return Name.has("ftz"); });
  return IsScaled && !Flushes && !hasDouble(I) ? 4 : 1;
}

/// It has half the rate of the float unit. ptxas moves sums and left shifts to that when it can,
/// and makes one instruction of two bitwise ones.
static bool takesLogicUnit(const Instruction &I) {
  if (I.isBitwiseLogicOp())
    return !I.getType()->isIntegerTy(1) && !(I.hasOneUse() && I.user_back()->isBitwiseLogicOp());
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return isa<SelectInst, LShrOperator, AShrOperator, MinMaxIntrinsic>(I) ||
         (isa<CmpInst>(I) && !hasDouble(I)) ||
         (Intrinsic && !hasDouble(I) &&
          is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::minnum, Intrinsic::maxnum},
                       Intrinsic->getIntrinsicID()));
}

static bool isExactRoot(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return (Intrinsic && Intrinsic->getIntrinsicID() == Intrinsic::sqrt && !I.hasApproxFunc()) ||
         hasOpcode(I, {"sqrt", "rcp", "div"}, "rn");
}

MachineCost warptally::machineCostOf(const Instruction &I) {
  if (takesNoInstruction(I))
    return {};
  if (StringRef Type = slowDivisionType(I); !Type.empty())
    return costOfDivision(Type);
  if (isExactRoot(I))
    return costOfDivision(hasDouble(I) ? "f64" : "f32");
  if (I.isIntDivRem())
    return {I.getType()->getScalarSizeInBits() > 32 ? 10U : 3U};
  if (takesSpecialUnit(I))
    return {instructionsAroundSpecial(I), 0, 1};
  if (takesLogicUnit(I))
    return {1, 0, 0, 1};
  bool IsArithmetic = isa<BinaryOperator, FCmpInst, IntrinsicInst>(I);
  return {1, IsArithmetic && hasDouble(I) && !isExchangeOfLanes(I)};
}
