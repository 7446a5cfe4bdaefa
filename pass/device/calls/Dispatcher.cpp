//===- Dispatcher.cpp - Turns an indirect call into direct ones -----------===//

#include "device/calls/Dispatcher.h"
#include "device/calls/Cloning.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace warptally;

static Function *declare(CallInst &Call, ArrayRef<Type *> Extra, const Twine &Name) {
  FunctionType *Type = withParameters(*Call.getFunctionType(), Call.getCalledOperand()->getType());
  Function *F = Function::Create(withParameters(*Type, Extra), GlobalValue::InternalLinkage, Name,
                                 Call.getModule());
  F->setCallingConv(Call.getCallingConv());
  F->setAttributes(Call.getAttributes().removeFnAttributes(Call.getContext()));
  for (StringRef Kind : {"target-cpu", "target-features"})
    if (Attribute Inherited = Call.getFunction()->getFnAttribute(Kind); Inherited.isValid())
      F->addFnAttr(Inherited);
  F->addFnAttr(Attribute::NoInline);
  F->setDoesNotThrow();
  allowProbes(*F);
  return F;
}

/// Gives \p F line tables that pass it off as the caller, and returns the call's place in them.
static DebugLoc describe(Function &F, const CallInst &Call) {
  DISubprogram *Caller = Call.getFunction()->getSubprogram();
  if (!Caller)
    return {};
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Caller->getUnit());
  DISubprogram *Own = Builder.createFunction(
      Caller->getFile(), Caller->getName(), F.getName(), Caller->getFile(), Caller->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), Caller->getScopeLine(),
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  Builder.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  if (!Call.getDebugLoc())
    return DILocation::get(F.getContext(), 0, 0, Own);
  DenseMap<const MDNode *, MDNode *> Cache;
  return DebugLoc::replaceInlinedAtSubprogram(Call.getDebugLoc(), *Own, F.getContext(), Cache);
}

/// A block of \p F that makes \p Call to \p Callee, and returns its result.
static BasicBlock *forward(Function &F, const CallInst &Call, Value *Callee, const DebugLoc &Loc) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.SetCurrentDebugLocation(Loc);
  auto *Copy = cast<CallInst>(B.Insert(Call.clone()));
  Copy->setCalledOperand(Callee);
  Copy->setTailCallKind(CallInst::TCK_None);
  for (unsigned At = 0; At < Call.arg_size(); ++At)
    Copy->setArgOperand(At, F.getArg(At));
  B.CreateRet(Copy->getType()->isVoidTy() ? nullptr : Copy);
  return B.GetInsertBlock();
}

Function *warptally::createDispatcher(CallInst &Call, ArrayRef<Function *> Targets,
                                      ArrayRef<Type *> Extra, const Twine &Name) {
  Function *F = declare(Call, Extra, Name);
  DebugLoc Loc = describe(*F, Call);
  Value *Pointer = F->getArg(Call.arg_size());
  IRBuilder<> B(BasicBlock::Create(F->getContext(), "", F));
  // These get no line, or they could pass for a predicated condition of the user's.
  Value *Way = B.getInt32(0);
  for (auto [Index, Target] : enumerate(Targets))
    Way = B.CreateSelect(B.CreateICmpEQ(Pointer, Target), B.getInt32(Index + 1), Way);
  B.SetCurrentDebugLocation(Loc);
  SwitchInst *Switch = B.CreateSwitch(Way, forward(*F, Call, Pointer, Loc));
  for (auto [Index, Target] : enumerate(Targets))
    Switch->addCase(B.getInt32(Index + 1), forward(*F, Call, Target, Loc));
  return F;
}
