//===- Emitter.h - What the parts of emitting share -----------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_EMITTER_H
#define WARPTALLY_DEVICE_PROBES_EMITTER_H

#include "device/probes/Plan.h"
#include "device/probes/ProbeLibrary.h"
#include "llvm/Analysis/LoopInfo.h"

namespace warptally {

/// Writes the probes of one of a twin's functions.
class Emitter {
public:
  Emitter(const Clone &C, const Plan &Whole, const FunctionPlan &Own, const Table &Tab,
          ProbeLibrary &Probes)
      : C(C), Whole(Whole), Own(Own), Tab(Tab), Probes(Probes), B(C.F->getContext()) {}
  void run(const Twin &T);

private:
  using Value = llvm::Value;

  // In Emit.cpp: control flow.
  void createTallies();
  void createBits(const Twin &T);
  void emitSegment(const Segment &S);
  void emitPassage(const PassageProbe &Probe, bool IsLate);
  void emitDecision(const DecisionProbe &Probe, llvm::Instruction &Decision);
  Value *emitSide(llvm::SwitchInst &Switch);
  Value *emitSplit(llvm::Instruction &Decision, Value *Earlier, std::optional<unsigned> Split);
  void emitClosing(const Closing &Close, llvm::Instruction *Before);
  void emitFlush(const Flush &Set, llvm::Instruction *Before);

  /// From here on, mask() is that of the lanes that pass \p Point.
  void takeMaskAt(llvm::Instruction *Point);
  Value *maskAt(llvm::Instruction *Point);
  Value *mask() { return maskAt(MaskPoint); }
  Value *isFull() { return B.CreateICmpEQ(mask(), B.getInt32(UINT32_MAX)); }
  void moveIntoIf(Value *Condition);
  Value *read(Tally Number) { return B.CreateLoad(B.getInt32Ty(), Tallies[Number]); }
  void write(Tally Number, Value *Amount) { B.CreateStore(Amount, Tallies[Number]); }
  void add(Tally Number, Value *Amount) { write(Number, B.CreateAdd(read(Number), Amount)); }
  /// Calls a probe whose last parameters are a place.
  Value *count(const llvm::Twine &Name, llvm::SmallVector<Value *, 8> Args, Place At);
  Value *isFirstBlock() { return B.CreateIsNotNull(Probes.call(B, "is_first_block")); }
  /// Continues where only the blocks run that are to count.
  void moveIntoBlocksFor(bool IsAlike);
  bool isDivergenceAlike(Tally Divergent) const;

  // In EmitAccesses.cpp: memory.
  void emitTrials();
  void emitBatch(llvm::ArrayRef<MemoryProbe> Batch);
  void emitGuarded(const MemoryProbe &Probe);
  void emitGroup(llvm::ArrayRef<const MemoryProbe *> Group);
  void emitSweep(const Sweep &S, llvm::Instruction *Before);
  void emitCall(const MemoryProbe &Probe);
  Value *emitDoubt(const Shortcut &When);
  Value *emitDisplacement(const MemoryProbe &Probe, Value *Address);
  Value *isWithinSector(Value *Address) {
    return B.CreateIsNotNull(B.CreateAnd(Address, SectorSize - 1));
  }
  Place placeOf(const MemoryProbe &Probe) const {
    return {Whole.Meters[Probe.MeterIndex].Counter, Probe.IsAlike};
  }
  Value *emitAddress(const Access &A);
  Value *describe(const MemoryProbe &Probe);

  // In EmitWarps.cpp: the warps that are recorded to be shown.
  /// As probes take it.
  Value *offsetOfSplit(std::optional<unsigned> Split);
  void offerSides(Value *Side, Value *Earlier, unsigned Example);
  void emitOfferPoint(unsigned Number, llvm::ArrayRef<OrdinaryOffer> Offers, llvm::LoopInfo &Loops);
  void emitOffers();

  const Clone &C;
  const Plan &Whole;
  const FunctionPlan &Own;
  const Table &Tab;
  ProbeLibrary &Probes;
  llvm::IRBuilder<> B;

  llvm::SmallVector<llvm::AllocaInst *> Tallies;
  /// For each trial, whether it found a conflict.
  std::vector<Value *> Conflicts;
  /// Where this SM's counters lie in the slot.
  Value *Shard = nullptr;
  llvm::Instruction *MaskPoint = nullptr;
  /// That of the block's first segment.
  llvm::Instruction *FirstMaskPoint = nullptr;
  /// Those that have been needed.
  llvm::DenseMap<llvm::Instruction *, Value *> Masks;
};

} // namespace warptally

#endif
