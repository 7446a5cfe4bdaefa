//===- BackEnd.cpp - What LLVM's back end will make of a kernel -----------===//

#include "device/BackEnd.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopStrengthReduce.h"
#include "llvm/Transforms/Scalar/NaryReassociate.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"
#include "llvm/Transforms/Scalar/StraightLineStrengthReduce.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CanonicalizeFreezeInLoops.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Vectorize/LoadStoreVectorizer.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

/// A kernel's pointer arguments can only point to global memory.
static void markArgumentsGlobal(Function &Kernel) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Arg : Kernel.args()) {
    if (Arg.getType() != B.getPtrTy() || Arg.hasByValAttr() || Arg.use_empty())
      continue;
    Value *Global = B.CreateAddrSpaceCast(&Arg, B.getPtrTy(ADDRESS_SPACE_GLOBAL));
    Arg.replaceUsesWithIf(B.CreateAddrSpaceCast(Global, B.getPtrTy()),
                          [Global](Use &U) { return U.getUser() != Global; });
  }
}

/// The one way out of its block on which the value of \p Load is needed, if there is just one.
static BasicBlock *onlyWayToUse(LoadInst &Load, const DominatorTree &DT) {
  for (BasicBlock *Way : successors(Load.getParent())) {
    auto LiesOnWay = [&](const Use &U) {
      const auto *Phi = dyn_cast<PHINode>(U.getUser());
      return DT.dominates(Way, Phi ? Phi->getIncomingBlock(U)
                                   : cast<Instruction>(U.getUser())->getParent());
    };
    if (Way->getSinglePredecessor() && all_of(Load.uses(), LiesOnWay))
      return Way;
  }
  return nullptr;
}

/// Machine instructions are sunk to where they are needed. LLVM's pass for doing that in IR would
/// also move products, and so change what they fuse with.
static void sinkLoads(Function &F, const DominatorTree &DT) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_early_inc_range(reverse(*Block))) {
      if (I.mayWriteToMemory())
        break;
      auto *Load = dyn_cast<LoadInst>(&I);
      if (BasicBlock *Way = Load ? onlyWayToUse(*Load, DT) : nullptr)
        Load->moveBefore(Way->getFirstInsertionPt());
    }
}

/// A test of a pointer's space becomes a constant once that is known, and is then no branch.
static void foldSettledBranches(Function &F) {
  if (!count_if(F, [](BasicBlock &Block) { return ConstantFoldTerminator(&Block); }))
    return;
  EliminateUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
}

/// These are the passes that bear on accesses, of those that `llc -debug-pass=Arguments` lists.
void warptally::anticipateBackEnd(Twin &T, OptimizationLevel Level, FunctionAnalysisManager &FAM) {
  markArgumentsGlobal(T.kernel());
  FunctionPassManager Passes;
  auto AddCleanUp = [&] {
    if (Level == OptimizationLevel::O3)
      Passes.addPass(GVNPass());
    else
      Passes.addPass(EarlyCSEPass());
  };
  Passes.addPass(InferAddressSpacesPass());
  Passes.addPass(SeparateConstOffsetFromGEPPass());
  Passes.addPass(StraightLineStrengthReducePass());
  AddCleanUp();
  Passes.addPass(NaryReassociatePass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(createFunctionToLoopPassAdaptor(CanonicalizeFreezeInLoopsPass()));
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopStrengthReducePass()));
  AddCleanUp();
  Passes.addPass(LoadStoreVectorizerPass());
  for (const Clone &C : T.Clones) {
    Passes.run(*C.F, FAM);
    foldSettledBranches(*C.F);
    sinkLoads(*C.F, DominatorTree(*C.F));
    FAM.invalidate(*C.F, PreservedAnalyses::none());
  }
}
