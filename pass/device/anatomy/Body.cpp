//===- Body.cpp - One function, while it is dissected ---------------------===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

static SetOfInstructions varyingIn(const Twin &T, Function &F, Variation::Among Who) {
  Variation Values(T, F, Who);
  SetOfInstructions Varying;
  for (const Instruction &I : instructions(F))
    if (I.isTerminator() ? Values.mayDiverge(*I.getParent()) : !Values.isUniform(&I))
      Varying.insert(&I);
  return Varying;
}

static std::vector<BasicBlock *> reversePostOrderOf(Function &F) {
  ReversePostOrderTraversal<Function *> Order(&F);
  return {Order.begin(), Order.end()};
}

Body::Body(const Twin &T, Function &F, const TableIndex &Index, Anatomy &Result)
    : F(F), Index(Index), Result(Result), Dominators(F), PostDominators(F), Loops(Dominators),
      Blocks(reversePostOrderOf(F)), Memory(Blocks),
      ByThread(varyingIn(T, F, Variation::Among::Lanes)),
      ByBlock(varyingIn(T, F, Variation::Among::Blocks)) {
  SmallVector<const Instruction *> OwnLoads;
  for (const Instruction &I : instructions(F)) {
    if (isa<LoadInst>(I) && ByThread.contains(&I))
      OwnLoads.push_back(&I);
    for (const Value *Pointer : pointersWrittenBy(I))
      for (const Loop *L = Loops.getLoopFor(I.getParent()); L; L = L->getParentLoop())
        Written[L].add(Memory.of(*Pointer));
  }
  ByData = dependentsOf(OwnLoads);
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

ArrayRef<Access> Body::accessesOf(const Instruction &I) const {
  auto Found = Index.Accesses.find(&I);
  return Found == Index.Accesses.end() ? ArrayRef<Access>() : Found->second;
}

SmallVector<const Value *, 2> Body::pointersWrittenBy(const Instruction &I) const {
  SmallVector<const Value *, 2> Pointers;
  for (const Access &A : accessesOf(I))
    if (A.What != Operation::Load)
      Pointers.push_back(A.Pointer);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm() && !Call->onlyReadsMemory())
    for (const Use &Given : Call->args())
      if (Given->getType()->isPointerTy() && !isa<ConstantData>(Given) &&
          !Call->onlyReadsMemory(Given.getOperandNo()))
        Pointers.push_back(Given);
  return Pointers;
}

/// The blocks in which the ways out of \p Block meet again.
static SmallVector<const BasicBlock *> joinsAfter(const Body &B, const BasicBlock &Block) {
  SmallVector<const BasicBlock *> Joins;
  if (const DomTreeNode *Node = B.Dominators.getNode(&Block))
    for (const DomTreeNode *Child : Node->children())
      Joins.push_back(Child->getBlock());
  if (const DomTreeNode *Node = B.PostDominators.getNode(&Block); Node && Node->getIDom())
    Joins.push_back(Node->getIDom()->getBlock());
  erase_if(Joins, [&](const BasicBlock *Join) { return !Join || B.Loops.isLoopHeader(Join); });
  return Joins;
}

SetOfInstructions Body::dependentsOf(ArrayRef<const Instruction *> Seeds,
                                     const Loop *Within) const {
  SetOfInstructions Found(Seeds.begin(), Seeds.end());
  SmallVector<const Instruction *> Work(Seeds);
  auto Reach = [&](const Instruction &I) {
    if ((!Within || Within->contains(&I)) && Found.insert(&I).second)
      Work.push_back(&I);
  };
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    for (const User *Each : I->users())
      Reach(cast<Instruction>(*Each));
    if (I->isTerminator())
      for (const BasicBlock *Join : joinsAfter(*this, *I->getParent()))
        for_each(Join->phis(), Reach);
  }
  return Found;
}

SourceLine warptally::shownLineOf(const Location &Loc) {
  const Frame *Shown = Loc.userFrame();
  return Shown ? SourceLine(Shown->File, Shown->Line) : SourceLine();
}
