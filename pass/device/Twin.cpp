//===- Twin.cpp - A kernel's clone, before it has probes ------------------===//

#include "device/Twin.h"
#include "abi/abi.h"
#include "device/calls/Callees.h"
#include "device/calls/Cloning.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

static constexpr uint64_t MaxParameterBytes = 32764;

bool Twin::isClone(const Function *F) const {
  return any_of(Clones, [F](const Clone &C) { return C.F == F; });
}

static bool hasRoomForSlot(const Function &Kernel) {
  const DataLayout &DL = Kernel.getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Arg : Kernel.args()) {
    Type *Ty = Arg.hasByValAttr() ? Arg.getParamByValType() : Arg.getType();
    Align Alignment = DL.getABITypeAlign(Ty);
    if (Arg.hasByValAttr())
      Alignment = std::max(Alignment, Arg.getParamAlign().valueOrOne());
    Bytes = alignTo(Bytes, Alignment) + DL.getTypeAllocSize(Ty);
  }
  return alignTo(Bytes, sizeof(uint64_t)) + sizeof(uint64_t) <= MaxParameterBytes;
}

static Function *createBlank(Function &Kernel, const Twine &Name) {
  IRBuilder<> B(Kernel.getContext());
  Function *Blank = Function::Create(FunctionType::get(B.getVoidTy(), false), Kernel.getLinkage(),
                                     Name, Kernel.getParent());
  Blank->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Blank));
  B.CreateRetVoid();
  return Blank;
}

/// Whether \p V leads to a variable or function that each module has its own copy of.
static bool reachesGlobal(const Value *V) {
  if (const auto *G = dyn_cast<GlobalVariable>(V))
    return G->getAddressSpace() != ADDRESS_SPACE_SHARED &&
           (!G->isConstant() || G->isExternallyInitialized() ||
            (G->hasInitializer() && G->getInitializer()->needsRelocation()));
  const auto *Expr = dyn_cast<ConstantExpr>(V);
  return isa<Function>(V) || (Expr && any_of(Expr->operand_values(), reachesGlobal));
}

static bool isTiedToModule(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->isIndirectCall())
    return true;
  return any_of(Call ? Call->args() : I.operands(), reachesGlobal);
}

Twin warptally::createTwin(Function &Kernel, const CallTargets &Targets, Sources &Files) {
  std::string Name = (WT_TWIN_PREFIX + Kernel.getName()).str();
  Twin T{{}, hasRoomForSlot(Kernel)};
  Function *Copy = T.HasSlot
                       ? cloneWithParameters(Kernel, Type::getInt64Ty(Kernel.getContext()), Name)
                       : createBlank(Kernel, Name);
  T.Clones.push_back({Copy, &Kernel, nullptr, {}});
  T.HasOpenStack = Targets.hasOpenStack(Kernel);
  cloneCallees(T, Targets, Files);
  for (const Clone &C : T.Clones)
    T.UsesGlobals |= any_of(instructions(*C.F), isTiedToModule);
  return T;
}
