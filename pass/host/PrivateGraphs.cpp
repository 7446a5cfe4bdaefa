//===- PrivateGraphs.cpp - Executable graphs that only hooks can change ---===//
//
// The runtime may count a graph only if it learns of every change. It does, even without CUPTI, if
// the handle stays in one variable and goes only to calls that are hooked or change nothing.
//
//===----------------------------------------------------------------------===//

#include "host/CudartNames.h"
#include "host/HostPass.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

/// The name of the function of cudart's whose first argument \p U is; empty for any other use.
static StringRef takerOf(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || U.getOperandNo() != 0 || Call->isMustTailCall())
    return "";
  StringRef Name = Callee->getName();
  // cuda_runtime.h has an overload that only passes its first two arguments on.
  if (Name == "_ZL20cudaGraphInstantiatePP14CUgraphExec_stP10CUgraph_stPP14CUgraphNode_stPcm")
    return "cudaGraphInstantiate";
  consumePerThreadSuffix(Name);
  return Callee->isDeclaration() ? Name : "";
}

static bool instantiatesInto(const Use &U) {
  std::optional<wt_call> Kind = watchedCall(takerOf(U));
  return Kind == WT_CALL_INSTANTIATE || Kind == WT_CALL_INSTANTIATE_WITH_PARAMS;
}

static bool keepsHandleInSight(const Use &U) {
  StringRef Taker = takerOf(U);
  if (std::optional<wt_call> Kind = watchedCall(Taker))
    return *Kind >= WT_CALL_UPDATE_EXECUTABLE && *Kind <= WT_CALL_SET_NODE;
  return isa<ICmpInst>(U.getUser()) ||
         is_contained({"cudaGraphLaunch", "cudaGraphUpload", "cudaGraphExecGetFlags",
                       "cudaGraphNodeGetEnabled"},
                      Taker);
}

static bool keepsVariablePrivate(const Use &U) {
  if (const auto *Load = dyn_cast<LoadInst>(U.getUser()))
    return all_of(Load->uses(), keepsHandleInSight);
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LifetimeIntrinsic>(U.getUser()) || instantiatesInto(U);
}

static bool isPrivateVariable(const Value &V) {
  const auto *Global = dyn_cast<GlobalVariable>(&V);
  return (isa<AllocaInst>(V) || (Global && Global->hasLocalLinkage())) &&
         all_of(V.uses(), keepsVariablePrivate);
}

SmallVector<CallBase *> warptally::findPrivateInstantiations(Module &M) {
  SmallVector<CallBase *> Found;
  for (Function &F : M) {
    if (!F.getName().contains("cudaGraphInstantiate"))
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledFunction() == &F &&
                                              instantiatesInto(Call->getOperandUse(0)) &&
                                              isPrivateVariable(*Call->getOperand(0)))
        Found.push_back(Call);
  }
  return Found;
}
