//===- Interpreter.cpp - Follows pointers through branches and calls ------===//

#include "early/proof/Interpreter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace warptally::early {

/// Copying or joining this many entries of a state costs about as much as an instruction.
static constexpr size_t EntriesAStep = 8;
static constexpr size_t StepsAContext = 100;

bool carriesPointers(const Type &Type) {
  return Type.isPointerTy() ||
         any_of(Type.subtypes(), [](const llvm::Type *Part) { return carriesPointers(*Part); });
}

bool canInterpret(const Function &F) {
  auto IsOdd = [](const BasicBlock &Block) {
    return Block.hasAddressTaken() || isa<CallBrInst>(Block.getTerminator()) ||
           Block.getTerminatingMustTailCall();
  };
  return !F.isDeclaration() && !F.isPresplitCoroutine() && !F.hasFnAttribute(Attribute::Naked) &&
         none_of(F, IsOdd);
}

Interpreter::Interpreter(Function &Root, const Premises &Given, Trace &Result)
    : Given(Given), Result(Result), Layout(Root.getDataLayout()), IsDevice(!Given.Variables),
      IsMain(!IsDevice && Given.Variables->isMain(Root)) {
  Here = {&Result.Contexts.emplace_back(Context{&Root, nullptr, nullptr}),
          &Root.getEntryBlock().front()};
  for (Argument &Arg : Root.args()) {
    if (!carriesPointers(*Arg.getType()))
      continue;
    SetId Set = Anywhere;
    if (Arg.hasByValAttr()) {
      ObjectId Copy = objectFor(Here.In, Arg, Object::Local);
      Mem.Objects[Copy].Initial = Anywhere;
      Set = Mem.Sets.of({Copy});
    }
    Now.set({Here.In, &Arg}, Set);
  }
}

void Interpreter::followArguments() {
  for (Argument &Arg : Here.In->F->args()) {
    ParameterFacts Parameter = layoutOf(Arg);
    for (uint32_t Offset : make_first_range(Parameter.Pointers)) {
      SetId Buffer = Mem.Sets.of({bufferFor(Arg)});
      Result.Buffers.back().Borrowed = {Here.In->F, Arg.getArgNo(), Offset};
      if (Arg.hasByValAttr())
        store(shifted(valueOf(&Arg), Offset), PointerBytes, Buffer);
      else
        Now.set({Here.In, &Arg}, Buffer);
    }
  }
}

Stretch &Interpreter::stretchAt(Point Start) {
  Stretch *&Known = StretchAt[{Start.In, Start.At}];
  if (Known)
    return *Known;
  if (!Ranks.contains(Start.At)) {
    unsigned Next = 0;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(Start.In->F))
      for (Instruction &I : *Block)
        Ranks[&I] = Next++;
  }
  Known = &Result.Stretches.emplace_back();
  Known->Start = Start;
  Known->Index = Arrivals.size();
  Known->Rank = ContextRanks.lookup(Start.In);
  Known->Rank.push_back(Ranks.lookup(Start.At));
  Arrivals.emplace_back();
  return *Known;
}

void Interpreter::flowTo(Stretch &Target, const State &Arriving) {
  Steps += 1 + Arriving.size() / EntriesAStep;
  std::optional<State> &Known = Arrivals[Target.Index];
  if (!Known)
    Known = Arriving;
  else if (!Mem.join(*Known, Arriving))
    return;
  Pending.insert(&Target);
}

Stretch &Interpreter::enterBlock(State &Arriving, const Context &In, BasicBlock &From,
                                 BasicBlock &To) {
  SmallVector<std::pair<PHINode *, SetId>> Chosen;
  for (PHINode &Phi : To.phis())
    if (carriesPointers(*Phi.getType()))
      Chosen.emplace_back(&Phi, valueIn(Arriving, In, *Phi.getIncomingValueForBlock(&From)));
  erase_if(Arriving.Values, [&](const auto &Entry) {
    const auto *I = dyn_cast<Instruction>(Entry.first.second);
    return Entry.first.first == &In && I && I->getParent() == &From &&
           !I->isUsedOutsideOfBlock(&From);
  });
  for (auto [Phi, Set] : Chosen)
    Arriving.set({&In, Phi}, Set);
  Stretch &Target = stretchAt({&In, &*To.getFirstNonPHIIt()});
  flowTo(Target, Arriving);
  return Target;
}

void Interpreter::branch(Instruction &Terminator) {
  // A comparison with null carries the pointer.
  auto *Branch = dyn_cast<BranchInst>(&Terminator);
  auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  const SetId *Tested = Test ? Now.find({Here.In, Test}) : nullptr;
  unsigned Count = isa<InvokeInst>(Terminator) ? 1 : Terminator.getNumSuccessors();
  for (unsigned Successor = 0; Successor < Count; ++Successor) {
    State Arriving = Now;
    Edge Way = {nullptr, &Terminator, Successor, {}};
    if (Tested && (Test->getPredicate() == ICmpInst::ICMP_EQ) == (Successor == 0))
      Way.Absent = release(Arriving, *Tested, /*IsFreed=*/false);
    Way.To = &enterBlock(Arriving, *Here.In, *Terminator.getParent(),
                         *Terminator.getSuccessor(Successor));
    Current->Edges.push_back(std::move(Way));
  }
}

void Interpreter::enter(CallBase &Call, Function &Callee) {
  Context *&Known = ContextAt[{{Here.In, &Call}, &Callee}];
  if (!Known) {
    Known = &Result.Contexts.emplace_back(Context{&Callee, Here.In, &Call});
    SmallVector<unsigned, 8> Rank = ContextRanks.lookup(Here.In);
    Rank.push_back(Ranks.lookup(&Call));
    ContextRanks[Known] = Rank;
  }
  const Context *Inner = Known;
  for (Argument &Arg : Callee.args()) {
    if (!carriesPointers(*Arg.getType()))
      continue;
    SetId Set = valueOf(Call.getArgOperand(Arg.getArgNo()));
    if (Arg.hasByValAttr()) {
      SetId Copy = Mem.Sets.of({objectFor(Inner, Arg, Object::Local)});
      copy(Copy, Set, sizeOf(Arg.getParamByValType()));
      Set = Copy;
    }
    Now.set({Inner, &Arg}, Set);
  }
  Stretch &Target = stretchAt({Inner, &Callee.getEntryBlock().front()});
  flowTo(Target, Now);
  Current->Edges.emplace_back().To = &Target;
}

void Interpreter::outlive(SetId Returned) {
  State Left = Now;
  SmallVector<ObjectId> Buffers = Mem.publish(Left);
  append_range(Buffers, Mem.share(Left, Returned));
  event().LosesStreams = true;
  for (ObjectId Id : Buffers) {
    use(Mem.Sets.of({Id}));
    std::optional<Refusal> &Outlived = Result.Buffers[Mem.Objects[Id].Buffer].Outlived;
    if (!Outlived)
      Outlived = {Escape::Outlives, Here, Culprit.str()};
  }
}

void Interpreter::leave(ReturnInst &Return) {
  Value *Returned = Return.getReturnValue();
  bool HasPointers = Returned && carriesPointers(*Returned->getType());
  SetId Set = HasPointers ? valueOf(Returned) : Nowhere;
  const Context &Inner = *Here.In;
  if (!Inner.Caller) {
    outlive(Set);
    event().TakesTime = !IsMain;
    Current->Returns = true;
    return;
  }
  Mem.leave(Now, Inner);
  if (HasPointers)
    Now.set({Inner.Caller, Inner.Call}, Set);
  if (auto *Invoke = dyn_cast<InvokeInst>(Inner.Call)) {
    Stretch &Next = enterBlock(Now, *Inner.Caller, *Invoke->getParent(), *Invoke->getNormalDest());
    Current->Edges.emplace_back().To = &Next;
    return;
  }
  Stretch &Target = stretchAt({Inner.Caller, Inner.Call->getNextNode()});
  flowTo(Target, Now);
  Current->Edges.emplace_back().To = &Target;
}

void Interpreter::unwind(bool MayLeaveRoot) {
  Point Thrower = Here;
  while (!isa<InvokeInst>(Thrower.At) && Thrower.In->Caller) {
    if (Thrower.In->F->doesNotThrow())
      return;
    Thrower = {Thrower.In->Caller, Thrower.In->Call};
  }
  auto *Invoke = dyn_cast<InvokeInst>(Thrower.At);
  if (!Invoke) {
    // An exception that leaves main ends the program, and runs no exit handler.
    if (MayLeaveRoot && !IsMain && !Thrower.In->F->doesNotThrow())
      outlive(Nowhere);
    return;
  }
  State Arriving = Now;
  for (const Context *Inner = Here.In; Inner != Thrower.In; Inner = Inner->Caller)
    Mem.leave(Arriving, *Inner);
  event().Handler =
      &enterBlock(Arriving, *Thrower.In, *Invoke->getParent(), *Invoke->getUnwindDest());
}

void Interpreter::interpret(Stretch &Next) {
  Current = &Next;
  Next.Events.clear();
  Next.Edges.clear();
  Next.Unfollowed.clear();
  Now = Arrivals[Next.Index].value_or(State());
  for (Here = Next.Start;; Here.At = Here.At->getNextNode(), ++Steps) {
    Instruction &I = *Here.At;
    Culprit = "";
    if (auto *Return = dyn_cast<ReturnInst>(&I)) {
      leave(*Return);
      return;
    }
    if (isa<ResumeInst>(I)) {
      unwind(/*MayLeaveRoot=*/true);
      return;
    }
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      if (!executeCall(*Call))
        return;
    } else if (!I.isTerminator()) {
      execute(I);
    }
    if (I.isTerminator()) {
      branch(I);
      return;
    }
    for (Value *Operand : I.operand_values())
      if (auto *Spent = dyn_cast<Instruction>(Operand);
          Spent && Spent->hasOneUse() && Spent->getParent() == I.getParent())
        Now.forget({Here.In, Spent});
  }
}

/// A call through a pointer may have been followed before more was known of the pointer.
void Interpreter::findOrder() {
  std::set<Stretch *, ByRank> Reached;
  SmallVector<Stretch *> Next = {&Result.Stretches.front()};
  while (!Next.empty()) {
    Stretch *S = Next.pop_back_val();
    if (!S || !Reached.insert(S).second)
      continue;
    for (const Edge &Way : S->Edges)
      Next.push_back(Way.To);
    for (const Event &E : S->Events)
      Next.push_back(E.Handler);
  }
  Result.Order.assign(Reached.begin(), Reached.end());
}

size_t Interpreter::cost() const {
  // Each context is kept to the end and may be cloned, and liveness takes a bit for each buffer.
  return Steps + Mem.Sets.work() + Result.Contexts.size() * StepsAContext +
         Result.Stretches.size() * Result.Buffers.size() / EntriesAStep;
}

bool Interpreter::run() {
  flowTo(stretchAt(Here), Now);
  while (!Pending.empty() && cost() <= Given.Budget)
    interpret(*Pending.extract(Pending.begin()).value());
  if (cost() > Given.Budget)
    return false;
  findOrder();
  return true;
}

} // namespace warptally::early
