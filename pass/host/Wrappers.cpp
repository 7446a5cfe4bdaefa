//===- Wrappers.cpp - Functions that allocate on behalf of their callers --===//

#include "host/Wrappers.h"
#include "host/CudartNames.h"
#include "host/Handovers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace warptally;

using CallsByFunction = MapVector<Function *, SmallVector<CallBase *, 2>>;

SmallVector<CallBase *> warptally::directCallsTo(Function &Callee) {
  SmallVector<CallBase *> Calls;
  for (Use &U : Callee.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && !Call->isMustTailCall())
      Calls.push_back(Call);
  return Calls;
}

static bool isPointerVariable(const Value *Address) {
  if (const auto *Variable = dyn_cast<AllocaInst>(Address))
    return Variable->getAllocatedType()->isPointerTy();
  const auto *Global = dyn_cast<GlobalVariable>(Address);
  return Global && Global->getValueType()->isPointerTy();
}

static bool isConstructor(StringRef Symbol) {
  return Symbol.starts_with("_ZN") && (Symbol.contains("C1E") || Symbol.contains("C2E"));
}

/// The C and C++ libraries allocate no device memory, and are called in hot loops.
static bool isOfSystem(const Function &F) {
  StringRef Name = F.getName();
  for (StringRef Prefix : {"_ZSt", "_ZNS", "_ZNKS", "_Zn", "_Zd", "__", "wt_", "cuda", "nvtx",
                           "str", "mem", "pthread_"})
    if (Name.starts_with(Prefix))
      return true;
  return F.isIntrinsic() || F.isVarArg() || F.onlyReadsMemory() || handoverOf(Name) ||
         is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "fgets"},
                      Name);
}

bool warptally::looksLikeWrapperCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || isOfSystem(*Callee) || Call.isMustTailCall() ||
      none_of(Call.args(), [](const Value *Arg) {
        return Arg->getType()->isIntegerTy(32) || Arg->getType()->isIntegerTy(64);
      }))
    return false;
  return Call.getType()->isPointerTy() || Call.hasStructRetAttr() ||
         isConstructor(Callee->getName()) || any_of(Call.args(), isPointerVariable);
}

/// Each function's calls that lead to one of cudart's from \p First to \p Last.
static CallsByFunction callsThatReach(Module &M, wt_call First, wt_call Last) {
  SetVector<Function *> Callees;
  for (Function &F : M) {
    StringRef Name = F.getName();
    consumePerThreadSuffix(Name);
    if (std::optional<wt_call> Kind = watchedCall(Name); Kind && *Kind >= First && *Kind <= Last)
      Callees.insert(&F);
  }
  CallsByFunction Found;
  for (size_t Next = 0; Next < Callees.size(); ++Next) {
    for (CallBase *Call : directCallsTo(*Callees[Next])) {
      Found[Call->getFunction()].push_back(Call);
      Callees.insert(Call->getFunction());
    }
  }
  return Found;
}

static bool returnsPointer(const Function &F) {
  return F.hasStructRetAttr() || F.getReturnType()->isPointerTy() ||
         F.getReturnType()->isStructTy();
}

static bool isCallersMemory(const Value *Address) {
  return Address->getType()->isPointerTy() && isa<LoadInst, Argument>(getUnderlyingObject(Address));
}

/// Whether the pointer goes to an out-parameter or a member, at once or through a variable.
static bool givesPointerToCaller(const CallBase &Allocation) {
  if (!Allocation.getType()->isPointerTy() && Allocation.arg_size() &&
      isCallersMemory(Allocation.getArgOperand(0)))
    return true;
  return any_of(instructions(Allocation.getFunction()), [&](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !isCallersMemory(Store->getPointerOperand()))
      return false;
    const auto *Load = dyn_cast<LoadInst>(Store->getValueOperand());
    return Store->getValueOperand() == &Allocation ||
           (Load && Load->getType()->isPointerTy() &&
            is_contained(Allocation.args(), Load->getPointerOperand()));
  });
}

/// A wrapper makes one allocation each time it is called, and hands it to its caller.
static bool isWrapper(const Function &F, ArrayRef<CallBase *> Allocations,
                      ArrayRef<CallBase *> Frees) {
  constexpr size_t MostAlternatives = 4;
  auto IsFollowedBy = [&](ArrayRef<CallBase *> Others) {
    return any_of(Allocations, [&](const CallBase *Allocation) {
      return any_of(Others, [&](const CallBase *Other) {
        return Other != Allocation && isPotentiallyReachable(Allocation, Other);
      });
    });
  };
  if (Allocations.size() > MostAlternatives || IsFollowedBy(Allocations))
    return false;
  return returnsPointer(F) || (givesPointerToCaller(*Allocations.front()) && !IsFollowedBy(Frees));
}

Wrappers warptally::findWrappers(Module &M) {
  CallsByFunction Frees = callsThatReach(M, WT_CALL_FREE, WT_CALL_FREE);
  Wrappers Found;
  for (auto &[F, Allocations] : callsThatReach(M, WT_CALL_MALLOC, WT_CALL_MALLOC_HOST)) {
    if (!isWrapper(*F, Allocations, Frees.lookup(F)))
      continue;
    Found.Functions.insert(F);
    Found.Allocations.insert_range(Allocations);
  }
  return Found;
}
