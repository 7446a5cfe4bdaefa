//===- Emit.cpp - Writes a plan's probes into the twin --------------------===//

#include "device/Emit.h"
#include "device/Emitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

void Emitter::moveTo(Instruction *Before) {
  B.SetInsertPoint(Before);
  Shard = nullptr;
}

void Emitter::createTallies() {
  moveTo(&*T.kernel().getEntryBlock().begin());
  for (const TallySet &Set : drop_begin(P.TallySets))
    for (const TallySet::Tally &Tally : Set.Tallies)
      OwnTallies[Tally.Counter] = B.CreateAlloca(B.getInt32Ty());
  for (auto [Index, Tally] : enumerate(P.TallySets.front().Tallies))
    CalleeIndex[Tally.Counter] = Index;
  AllocaInst *Array = T.Clones.size() == 1
                          ? nullptr
                          : B.CreateAlloca(ArrayType::get(B.getInt32Ty(), CalleeIndex.size()));

  B.SetInsertPointPastAllocas(&T.kernel());
  if (Array) {
    CalleeTallies = B.CreateAddrSpaceCast(Array, B.getPtrTy(ADDRESS_SPACE_LOCAL));
    for (Instruction &I : instructions(T.kernel()))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && T.isClone(Call->getCalledFunction()))
        Call->setArgOperand(Call->arg_size() - 1, CalleeTallies);
  }
  for (const TallySet &Set : P.TallySets)
    for (const TallySet::Tally &Tally : Set.Tallies)
      B.CreateStore(B.getInt32(0), tallyAddress(Tally.Counter));
}

Value *Emitter::tallyAddress(unsigned Counter) {
  if (AllocaInst *Own = OwnTallies.lookup(Counter))
    return Own;
  return B.CreateConstGEP1_32(B.getInt32Ty(),
                              Current->isKernel() ? CalleeTallies : Current->tallies(),
                              CalleeIndex.lookup(Counter));
}

Value *Emitter::counterAddress(unsigned Counter) {
  if (!Shard)
    Shard = Probes.call(B, "shard",
                        {Current->slot(), B.getInt64(Tab.countersOffset()),
                         B.getInt32(Tab.shards() - 1),
                         B.getInt32(Tab.shardWords() * sizeof(uint64_t))});
  return B.CreateAdd(Shard, B.getInt64(Counter * sizeof(uint64_t)));
}

void Emitter::addToTally(unsigned Counter, Value *Part) {
  Value *Address = tallyAddress(Counter);
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Address), Part), Address);
}

/// Counts \p Amount, which is the same in every lane of \p Mask.
void Emitter::add(const Segment &S, unsigned Counter, Value *Mask, Value *Amount) {
  if (S.Tallies)
    addToTally(Counter, Probes.call(B, "part", {Mask, Amount}));
  else
    Probes.call(B, "count", {Mask, counterAddress(Counter), Amount});
}

/// The same for an amount that is 0 or 1.
void Emitter::addFlag(const Segment &S, unsigned Counter, Value *Mask, Value *Flag) {
  if (S.Tallies)
    addToTally(Counter, Probes.call(B, "part_of_one", {Mask, Flag}));
  else
    add(S, Counter, Mask, Flag);
}

/// May leave the insertion point in a conditional block.
void Emitter::emitPassage(const Segment &S, const Passage &Counts, Value *Mask, Value *Divergent) {
  addFlag(S, Counts.Executions, Mask, B.getInt32(1));
  if (S.Tallies) {
    addToTally(Counts.Lanes, B.getInt32(1));
    if (Counts.Quarters)
      addToTally(*Counts.Quarters, Probes.call(B, "leads_quarter", Mask));
  } else {
    Value *Inactive = B.CreateNot(Mask);
    moveIntoIf(Divergent ? B.CreateOr(Inactive, Divergent) : Inactive);
    add(S, Counts.Lanes, Mask, B.CreateUnaryIntrinsic(Intrinsic::ctpop, Inactive));
    if (Counts.Quarters)
      add(S, *Counts.Quarters, Mask, Probes.call(B, "idle_quarters", Mask));
  }
  if (Divergent && S.Divergent)
    addFlag(S, *S.Divergent, Mask, Divergent);
}

/// Continues in a new block that runs only if \p Condition is not zero, which is taken to be rare.
void Emitter::moveIntoIf(Value *Condition) {
  Value *Holds = Condition->getType()->isIntegerTy(1) ? Condition : B.CreateIsNotNull(Condition);
  moveTo(SplitBlockAndInsertIfThen(Holds, B.GetInsertPoint(), /*Unreachable=*/false,
                                   MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
}

Value *Emitter::emitDivergence(Instruction &Decision, Value *Mask) {
  if (auto *Branch = dyn_cast<BranchInst>(&Decision))
    return Probes.call(B, "branch", {Mask, B.CreateZExt(Branch->getCondition(), B.getInt32Ty())});
  // Cases that share their code are one way to go.
  auto &Switch = cast<SwitchInst>(Decision);
  DenseMap<const BasicBlock *, unsigned> Ways = {{Switch.getDefaultDest(), 0}};
  Value *Way = B.getInt32(0);
  for (const auto &Case : Switch.cases())
    if (unsigned Number = Ways.try_emplace(Case.getCaseSuccessor(), Ways.size()).first->second)
      Way = B.CreateSelect(B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()),
                           B.getInt32(Number), Way);
  return Probes.call(B, "differs", {Mask, Way});
}

void Emitter::emitSegment(const Segment &S) {
  moveTo(S.Start);
  Value *Mask = Probes.call(B, "mask");
  for (const MemoryProbe &Probe : S.Probes)
    emitMemoryProbe(S, Probe, Mask);
  moveTo(S.End);
  for (const Stray &Rest : S.Strays)
    emitStray(S, Rest, Mask);
  emitPassage(S, S.Counts, Mask, S.Divergent ? emitDivergence(*S.End, Mask) : nullptr);
}

void Emitter::emitFlush(const TallySet &Set, Instruction *Before) {
  moveTo(Before);
  Value *Mask = Probes.call(B, "mask");
  for (const TallySet::Tally &Tally : Set.Tallies) {
    Value *Address = tallyAddress(Tally.Counter);
    Value *Count = B.CreateLoad(B.getInt32Ty(), Address);
    Probes.call(B, "flush", {Mask, counterAddress(Tally.Counter), Count});
    if (Tally.WarpCounter)
      Probes.call(B, "flush_any", {Mask, counterAddress(*Tally.WarpCounter), Count});
    B.CreateStore(B.getInt32(0), Address); // An exit in inline assembly may be conditional.
  }
}

void Emitter::run() {
  Current = &T.Clones.front();
  createTallies();
  for (auto [C, Segments] : zip_equal(T.Clones, P.Segments)) {
    Current = &C;
    for (const Segment &S : Segments)
      emitSegment(S);
  }
  Current = &T.Clones.front();
  for (const TallySet &Set : P.TallySets)
    for (Instruction *Before : Set.FlushBefore)
      emitFlush(Set, Before);

  SmallVector<AllocaInst *> Promotable;
  for (const TallySet &Set : drop_begin(P.TallySets))
    for (const TallySet::Tally &Tally : Set.Tallies)
      Promotable.push_back(OwnTallies[Tally.Counter]);
  DominatorTree DT(T.kernel());
  PromoteMemToReg(Promotable, DT);
  Probes.inlineCalls();
}

void warptally::emitProbes(Twin &T, const Plan &P, const Table &Tab, ProbeLibrary &Probes) {
  Emitter(T, P, Tab, Probes).run();
}
