//===- Emit.cpp - Writes a plan's probes into the twin --------------------===//

#include "device/probes/Emit.h"
#include "device/Reductions.h"
#include "device/probes/Emitter.h"
#include "device/probes/Loops.h"
#include "probes/protocol.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned WordBits = 32;

/// Probes may go ahead of \p Point too, so an unused instruction keeps the place ahead of them.
void Emitter::takeMaskAt(Instruction *Point) {
  B.SetInsertPoint(Point);
  MaskPoint = cast<Instruction>(B.CreateFreeze(PoisonValue::get(B.getInt32Ty())));
}

Value *Emitter::maskAt(Instruction *Point) {
  Value *&Mask = Masks[Point];
  if (!Mask) {
    IRBuilder<> There(Point);
    Mask = Probes.call(There, "mask");
  }
  return Mask;
}

/// Continues in a new block that runs only if \p Condition holds, which is taken to be rare.
void Emitter::moveIntoIf(Value *Condition) {
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Condition, B.GetInsertPoint(), /*Unreachable=*/false,
                                MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
}

Value *Emitter::count(const Twine &Name, SmallVector<Value *, 8> Args, Place At) {
  Args.append({C.slot(), Shard, B.getInt32(At.Counter * sizeof(uint64_t))});
  return Probes.callCopyFor(B, Name, Args, At.IsAlike);
}

void Emitter::moveIntoBlocksFor(bool IsAlike) {
  if (IsAlike)
    moveIntoIf(isFirstBlock());
}

/// Other blocks would never flush such a tally.
bool Emitter::isDivergenceAlike(Tally Divergent) const {
  return any_of(Own.Flushes, [&](const Flush &Set) {
    return any_of(Set.Decisions,
                  [&](const auto &Each) { return Each.first == Divergent && Each.second.IsAlike; });
  });
}

void Emitter::createTallies() {
  Instruction *Entry = &*C.F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  B.SetInsertPoint(Entry);
  Shard = Probes.call(B, "shard",
                      {B.getInt32(Tab.shards()), B.getInt32(Tab.countersOffset()),
                       B.getInt32(Tab.shardWords() * sizeof(uint64_t))});
  for (Instruction *Start : Own.Tallies) {
    B.SetInsertPoint(C.F->getEntryBlock().begin());
    Tallies.push_back(B.CreateAlloca(B.getInt32Ty()));
    B.SetInsertPoint(Start ? Start : Entry);
    B.CreateStore(B.getInt32(0), Tallies.back());
  }
}

/// The callees' bits lie in the kernel's local memory, and are counted where it ends.
void Emitter::createBits(const Twin &T) {
  unsigned Words = divideCeil(Whole.Bits, WordBits);
  B.SetInsertPoint(C.F->getEntryBlock().begin());
  Value *Array = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Words));
  B.SetInsertPointPastAllocas(C.F);
  Array = B.CreateAddrSpaceCast(Array, B.getPtrTy(NVPTXAS::ADDRESS_SPACE_LOCAL));
  auto Clear = [&](unsigned Word) {
    B.CreateStore(B.getInt32(0), B.CreateConstGEP1_32(B.getInt32Ty(), Array, Word));
  };
  for_each(seq(Words), Clear);
  for (Instruction &I : instructions(*C.F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && T.isClone(Call->getCalledFunction()))
      Call->setArgOperand(Call->arg_size() - 1, Array);
  for (Instruction *End : waysOutOf(*C.F)) {
    B.SetInsertPoint(End);
    for (unsigned Word : seq(Words)) {
      Value *Set = B.CreateLoad(B.getInt32Ty(), B.CreateConstGEP1_32(B.getInt32Ty(), Array, Word));
      count("flush_bits", {Set}, {Whole.FirstBitCounter + Word * WordBits});
      Clear(Word); // An exit in inline assembly may be conditional.
    }
  }
}

void Emitter::emitPassage(const PassageProbe &Probe, bool IsLate) {
  if (Probe.Kind == PassageProbe::Tallied) {
    write(Probe.Led, Probes.call(B, "lead", {read(Probe.Led), mask()}));
    add(Probe.Joined, B.getInt32(1));
  } else if (Probe.Kind == PassageProbe::Direct) {
    moveIntoBlocksFor(Probe.At.IsAlike);
    if (IsLate)
      count("earlier_passage", {mask()}, Probe.At);
    else
      count("passage", {}, Probe.At);
  } else if (Probe.Kind == PassageProbe::Relative) {
    Value *First = maskAt(FirstMaskPoint);
    moveIntoIf(B.CreateICmpNE(mask(), First));
    moveIntoBlocksFor(Probe.At.IsAlike);
    count("regroup", {mask(), First}, Probe.At);
  }
}

/// Cases that share their code are one side.
Value *Emitter::emitSide(SwitchInst &Switch) {
  SmallVector<const BasicBlock *, 2> Sides = sidesOf(Switch);
  Value *Side = B.getInt32(0);
  for (const auto &Case : Switch.cases())
    if (unsigned Number = find(Sides, Case.getCaseSuccessor()) - Sides.begin())
      Side = B.CreateSelect(B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()),
                            B.getInt32(Number), Side);
  return Side;
}

/// Adds 1 to \p Earlier in one lane if the lanes go different ways, and records them in \p Split.
Value *Emitter::emitSplit(Instruction &Decision, Value *Earlier, std::optional<unsigned> Split) {
  if (auto *Branch = dyn_cast<BranchInst>(&Decision)) {
    Value *Taken = B.CreateZExt(Branch->getCondition(), B.getInt32Ty());
    return Probes.call(B, "split", {Earlier, mask(), Taken, C.slot(), Shard, offsetOfSplit(Split)});
  }
  Value *Side = emitSide(cast<SwitchInst>(Decision));
  if (Split)
    offerSides(Side, Earlier, *Split);
  return Probes.call(B, "split_ways", {Earlier, mask(), Side});
}

void Emitter::emitDecision(const DecisionProbe &Probe, Instruction &Decision) {
  B.SetInsertPoint(&Decision);
  if (Probe.Divergent) {
    moveIntoBlocksFor(isDivergenceAlike(*Probe.Divergent));
    write(*Probe.Divergent, emitSplit(Decision, read(*Probe.Divergent), Probe.Split));
    B.SetInsertPoint(&Decision);
  }
  Value *Split = nullptr;
  if (Probe.Counter || Probe.Bit)
    Split = emitSplit(Decision, B.getInt32(0), Probe.Counter ? Probe.Split : std::nullopt);
  if (Probe.Counter)
    count("count", {Split}, {*Probe.Counter});
  if (Probe.Bit) {
    Value *Word = B.CreateConstGEP1_32(B.getInt32Ty(), C.bits(), *Probe.Bit / WordBits);
    Value *Set = B.CreateLoad(B.getInt32Ty(), Word);
    B.CreateStore(B.CreateOr(Set, B.CreateShl(Split, *Probe.Bit % WordBits)), Word);
  }
  if (Probe.HasLeft) {
    Value *Taken = cast<BranchInst>(Decision).getCondition();
    write(*Probe.HasLeft, B.CreateZExt(Probe.Away ? B.CreateNot(Taken) : Taken, B.getInt32Ty()));
  }
  if (Probe.Fork) {
    BasicBlock *From = Decision.getParent();
    BasicBlock *Way = SplitBlockPredecessors(Decision.getSuccessor(Probe.Away), From, ".away");
    B.SetInsertPoint(Way->getTerminator());
    moveIntoBlocksFor(Probe.Fork->IsAlike);
    count("fork", {mask(), offsetOfSplit(Probe.Split)}, *Probe.Fork);
  }
}

void Emitter::emitSegment(const Segment &S) {
  takeMaskAt(S.Start);
  if (S.BeginsBlock)
    FirstMaskPoint = MaskPoint;
  for (ArrayRef<MemoryProbe> Rest = S.Probes; !Rest.empty();) {
    Instruction *Before = Rest.front().Before;
    ArrayRef<MemoryProbe> Batch =
        Rest.take_while([Before](const MemoryProbe &Probe) { return Probe.Before == Before; });
    emitBatch(Batch);
    Rest = Rest.drop_front(Batch.size());
  }
  B.SetInsertPoint(S.End);
  for (Tally Trips : S.Trips)
    add(Trips, B.getInt32(1));
  if (S.FullWarps)
    add(*S.FullWarps, B.CreateZExt(isFull(), B.getInt32Ty()));
  if (S.Passage)
    emitPassage(*S.Passage, S.EndsLate);
  if (S.Decision)
    emitDecision(*S.Decision, *S.End);
}

void Emitter::emitClosing(const Closing &Close, Instruction *Before) {
  takeMaskAt(Close.Entry ? Close.Entry : Before);
  B.SetInsertPoint(Before);
  if (Close.Entry)
    B.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, mask());
  for (const Closing::Exit &Exit : Close.Exits) {
    B.SetInsertPoint(Before);
    moveIntoBlocksFor(isDivergenceAlike(Exit.Divergent));
    write(Exit.Divergent, Probes.call(B, "early_leaver",
                                      {read(Exit.Divergent), read(Exit.Trips), read(Exit.HasLeft),
                                       C.slot(), Shard, offsetOfSplit(Exit.Split)}));
  }
  for (const Sweep &S : Close.Sweeps)
    emitSweep(S, Before);
}

void Emitter::emitFlush(const Flush &Set, Instruction *Before) {
  SmallVector<Tally> Flushed;
  // Only the lanes whose first tally is above Empty make the call.
  auto Call = [&](StringRef Name, ArrayRef<Tally> Numbers, Place At, unsigned Empty = 0,
                  Value *Further = nullptr) {
    B.SetInsertPoint(Before);
    SmallVector<Value *, 8> Args;
    for (Tally Number : Numbers)
      Args.push_back(read(Number));
    if (Further)
      Args.push_back(Further);
    Value *IsDue = B.CreateICmpUGT(Args.front(), B.getInt32(Empty));
    moveIntoIf(At.IsAlike ? B.CreateAnd(IsDue, isFirstBlock()) : IsDue);
    count(Name, Args, At);
    Flushed.append(Numbers.begin(), Numbers.end());
  };
  for (const PassageProbe &Probe : Set.Passages)
    if (Probe.Kind == PassageProbe::Trips)
      Call("flush_trips", Probe.Joined, Probe.At);
    else
      Call("flush_passages", {Probe.Joined, Probe.Led}, Probe.At);
  for (auto [Number, At] : Set.Decisions)
    Call("flush_divergence", Number, At);
  for (const MemoryProbe &Probe : Set.Costs)
    if (Probe.Costs && Probe.IsRemembered)
      Call("flush_costs", {*Probe.Costs, Probe.FullWarps}, placeOf(Probe), WT_TALLY_HAS_OFFERED);
    else if (Probe.Costs)
      Call("flush_costs", *Probe.Costs, placeOf(Probe), WT_TALLY_HAS_OFFERED, B.getInt32(1));

  // An exit in inline assembly may be conditional.
  B.SetInsertPoint(Before);
  for (Tally Number : Flushed)
    write(Number, B.getInt32(0));
}

void Emitter::run(const Twin &T) {
  createTallies();
  emitOffers();
  for (const auto &[Before, Close] : Own.Closings)
    emitClosing(Close, Before);
  emitTrials();
  for (const Segment &S : Own.Segments)
    emitSegment(S);
  for (const Flush &Set : Own.Flushes)
    for (Instruction *Before : Set.Before)
      emitFlush(Set, Before);
  if (C.isKernel() && Whole.Bits)
    createBits(T);

  for (Instruction &I : make_early_inc_range(instructions(*C.F)))
    if (isa<FreezeInst>(I) && I.use_empty())
      I.eraseFromParent();
  DominatorTree DT(*C.F);
  PromoteMemToReg(Tallies, DT);
  keepProbedLoopsRolled(DT);
  rewriteReductions(*C.F);
}

void warptally::emitProbes(Twin &T, const Plan &P, const Table &Tab, ProbeLibrary &Probes) {
  for (auto [C, Own] : zip_equal(T.Clones, P.Functions))
    Emitter(C, P, Own, Tab, Probes).run(T);
  Probes.inlineCalls(/*All=*/!P.MayCall);
}
