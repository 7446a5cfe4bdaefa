//===- Globals.cpp - Which code can reach each of a module's variables ----===//

#include "early/proof/Globals.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace warptally::early {

void addCallees(FunctionSet &Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    for (Instruction &I : instructions(*Functions[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
        Functions.insert(Call->getCalledFunction());
}

void addCallers(FunctionSet &Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    for (Use &U : Functions[Next]->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser()); Call && Call->isCallee(&U))
        Functions.insert(Call->getFunction());
}

/// Returns false if anything but an instruction names \p V.
static bool findNamers(Value &V, FunctionSet &Namers) {
  return all_of(V.users(), [&](User *U) {
    if (auto *I = dyn_cast<Instruction>(U)) {
      Namers.insert(I->getFunction());
      return true;
    }
    return isa<ConstantExpr>(U) && findNamers(*U, Namers);
  });
}

bool onlyAccesses(const Use &U) {
  if (isa<LoadInst>(U.getUser()))
    return true;
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call && U.getOperandNo() == 0 ? Call->getCalledFunction() : nullptr;
  // The second is the template in cuda_runtime.h, which only casts.
  return Callee && ((Callee->getName() == "cudaMalloc" && Callee->isDeclaration()) ||
                    Callee->getName().starts_with("_ZL10cudaMallocI"));
}

static bool isOnlyAccessed(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    return isa<GEPOperator>(U.getUser()) ? isOnlyAccessed(*U.getUser()) : onlyAccesses(U);
  });
}

Globals::Globals(Module &M, bool IsWholeProgram) {
  TargetLibraryInfoImpl Description(M.getTargetTriple());
  TargetLibraryInfo Library(Description);
  auto IsHidden = [&](const GlobalValue &V) {
    LibFunc Replaced = NotLibFunc; // The C library calls the program's own malloc.
    return V.hasLocalLinkage() || (IsWholeProgram && !Library.getLibFunc(V.getName(), Replaced));
  };
  FunctionSet Open;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.getName() == "main" && F.use_empty()) {
      Main = &F;
    } else if (!IsHidden(F) || F.hasAddressTaken()) {
      Entries.insert(&F);
      Open.insert(&F);
    }
  }
  addCallees(Open);
  for (GlobalVariable &G : M.globals()) {
    if (G.isConstant() || !G.hasExactDefinition() || G.hasSection() || !IsHidden(G))
      continue;
    if (isOnlyAccessed(G))
      OnlyNamed.insert(&G);
    FunctionSet Namers;
    if (!findNamers(G, Namers) || any_of(Namers, [&](Function *F) { return Open.contains(F); }))
      continue;
    Mains.insert(&G);
    for (Function *F : Namers)
      Named[F].push_back(&G);
  }
}

ArrayRef<GlobalVariable *> Globals::namedBy(Function &F) {
  auto [Entry, IsNew] = Reached.try_emplace(&F);
  if (IsNew) {
    FunctionSet Functions;
    Functions.insert(&F);
    addCallees(Functions);
    for (Function *Callee : Functions)
      append_range(Entry->second, Named.lookup(Callee));
  }
  return Entry->second;
}

} // namespace warptally::early
