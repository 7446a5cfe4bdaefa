//===- Uniformity.cpp - Addresses that cannot differ ----------------------===//

#include "device/Uniformity.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned DeepestExpression = 8;

static bool isSpecialRegister(const Value *V, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
         is_contained(Names, Name.split('.').first);
}

static bool isSameInLaunch(const Value *V) {
  const auto *Field = dyn_cast<LoadInst>(V);
  const auto *Parameter =
      dyn_cast<Argument>(Field ? Field->getPointerOperand()->stripInBoundsConstantOffsets() : V);
  if (!Parameter)
    return isa<Constant>(V) || isSpecialRegister(V, {"ntid", "nctaid"});
  return Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel &&
         (!Field || (Parameter->hasByValAttr() && Parameter->onlyReadsMemory()));
}

/// Whether the value of \p U passes \p Test, or is computed from values that do.
static bool followsFrom(const Use &U, function_ref<bool(const Use &)> Test, unsigned Depth = 0) {
  if (Test(U))
    return true;
  return Depth < DeepestExpression &&
         isa<GetElementPtrInst, CastInst, BinaryOperator, FreezeInst>(U.get()) &&
         all_of(
             cast<Instruction>(U.get())->operands(),
             [&](const Use &Operand) { return followsFrom(Operand, Test, Depth + 1); });
}

static bool addressFollowsFrom(const Access &A, function_ref<bool(const Use &)> Test) {
  const Use *Operand = find(A.Inst->operands(), A.Pointer);
  return Operand != A.Inst->op_end() && followsFrom(*Operand, Test);
}

/// LLVM's analysis knows about loops, but takes blockIdx and the fields of parameters to diverge.
bool warptally::hasUniformAddress(const Access &A, FunctionAnalysisManager &FAM) {
  if (isa<Constant, AllocaInst>(A.Pointer->stripInBoundsConstantOffsets()))
    return true;
  Function &F = *A.Inst->getFunction();
  return addressFollowsFrom(A, [&](const Use &U) {
    return isSameInLaunch(U) || isSpecialRegister(U, {"ctaid"}) ||
           (FAM.getResult<TargetIRAnalysis>(F).hasBranchDivergence() &&
            !FAM.getResult<UniformityInfoAnalysis>(F).isDivergentUse(U));
  });
}

bool warptally::hasFixedAddress(const Access &A) {
  return addressFollowsFrom(A, [](const Use &U) { return isSameInLaunch(U); });
}
