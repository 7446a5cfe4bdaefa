//===- Body.cpp - One function, while it is dissected ---------------------===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace warptally;

static SetOfInstructions dependentsOfRegister(const Function &F, StringRef Prefix) {
  SmallVector<const Instruction *> Reads;
  for (const Instruction &I : instructions(F))
    if (specialRegisterOf(&I).starts_with(Prefix))
      Reads.push_back(&I);
  return dependentsOf(Reads, [](const Instruction &) { return true; });
}

Body::Body(Function &F, const TableIndex &Index, Anatomy &Result)
    : F(F), Index(Index), Result(Result), Dominators(F), PostDominators(F), Loops(Dominators),
      ByThread(dependentsOfRegister(F, "tid")), ByBlock(dependentsOfRegister(F, "ctaid")) {
  append_range(Blocks, ReversePostOrderTraversal<Function *>(&F));
  SmallVector<const Instruction *> OwnLoads;
  for (const Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && ByThread.contains(&I))
      OwnLoads.push_back(&I);
  ByData = dependentsOf(OwnLoads, [](const Instruction &) { return true; });
}

Step *Body::stepOf(const Instruction &I) const {
  auto Found = StepIndex.find(&I);
  return Found == StepIndex.end() ? nullptr : &Result.Steps[Found->second];
}

void Body::add(const Instruction &I, Figure Which, double Amount) const {
  if (Step *Own = stepOf(I))
    Own->add(Which, Index.Blocks.at(I.getParent()), Amount);
}

const Access *Body::accessOf(const Instruction &I) const {
  auto Found = Index.Accesses.find(&I);
  return Found == Index.Accesses.end() ? nullptr : &Found->second.front();
}

SetOfInstructions warptally::dependentsOf(ArrayRef<const Instruction *> Seeds,
                                          function_ref<bool(const Instruction &)> Within) {
  SetOfInstructions Found(Seeds.begin(), Seeds.end());
  SmallVector<const Instruction *> Work(Seeds);
  while (!Work.empty())
    for (const User *Each : Work.pop_back_val()->users())
      if (const auto *I = cast<Instruction>(Each); Within(*I) && Found.insert(I).second)
        Work.push_back(I);
  return Found;
}

bool warptally::mayShareBuffer(const Value &A, const Value &B) {
  SmallVector<const Value *, 2> OfA, OfB;
  getUnderlyingObjects(&A, OfA, nullptr, /*MaxLookup=*/0);
  getUnderlyingObjects(&B, OfB, nullptr, /*MaxLookup=*/0);
  auto IsOpaque = [](const Value *Object) { return isa<IntToPtrInst, CallBase>(Object); };
  return any_of(OfA, IsOpaque) || any_of(OfB, IsOpaque) ||
         any_of(OfA, [&](const Value *Object) { return is_contained(OfB, Object); });
}

SourceLine warptally::shownLineOf(const Location &Loc) {
  const Frame *Shown = Loc.userFrame();
  return Shown ? SourceLine(Shown->File, Shown->Line) : SourceLine();
}
