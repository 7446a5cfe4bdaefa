//===- Emitter.h - What the parts of emitting share -----------------------===//

#ifndef WARPTALLY_DEVICE_EMITTER_H
#define WARPTALLY_DEVICE_EMITTER_H

#include "device/Plan.h"
#include "device/ProbeLibrary.h"

namespace warptally {

class Emitter {
public:
  Emitter(Twin &T, const Plan &P, const Table &Tab, ProbeLibrary &Probes)
      : T(T), P(P), Tab(Tab), Probes(Probes), B(T.kernel().getContext()) {}
  void run();

private:
  using Value = llvm::Value;

  // In Emit.cpp: tallies, counters and segments.
  void createTallies();
  void emitSegment(const Segment &S);
  void emitPassage(const Segment &S, const Passage &Counts, Value *Mask,
                   Value *Divergent = nullptr);
  Value *emitDivergence(llvm::Instruction &Decision, Value *Mask);
  void emitFlush(const TallySet &Set, llvm::Instruction *Before);

  void moveTo(llvm::Instruction *Before);
  void moveIntoIf(Value *Condition);
  void add(const Segment &S, unsigned Counter, Value *Mask, Value *Amount);
  void addFlag(const Segment &S, unsigned Counter, Value *Mask, Value *Flag);
  void addToTally(unsigned Counter, Value *Part);
  Value *tallyAddress(unsigned Counter);
  Value *counterAddress(unsigned Counter);

  // In EmitAccesses.cpp: memory.
  void emitMemoryProbe(const Segment &S, const MemoryProbe &Probe, Value *Mask);
  void emitStray(const Segment &S, const Stray &Rest, Value *Mask);
  Value *emitSubset(const Segment &S, const MemoryProbe &Probe, const Passage &Counts, Value *Mask);
  void emitGlance(const Segment &S, const MemoryProbe &Probe, Value *Mask, Value *Address);
  Value *emitCost(const Access &A, Value *Mask, Value *Address, Value *First);
  Value *emitAddress(const Access &A);
  Value *pointsInto(Space Where, Value *Pointer);
  Value *guardOf(const Access &A);
  std::pair<Value *, Value *> unpack(Value *Both);
  Value *mayPair(const Access &A) {
    return B.getInt32(A.What == Operation::Load && A.Rule == CostRule::Plain);
  }
  Value *ballot(Value *Mask, Value *Vote) { return Probes.call(B, "ballot", {Mask, Vote}); }

  Twin &T;
  const Plan &P;
  const Table &Tab;
  ProbeLibrary &Probes;
  llvm::IRBuilder<> B;

  const Clone *Current = nullptr;
  /// The address of this SM's counters, once it is known at the insertion point.
  Value *Shard = nullptr;
  /// By counter: the kernel's own tallies, which end up in registers.
  llvm::DenseMap<unsigned, llvm::AllocaInst *> OwnTallies;
  /// By counter: the index into CalleeTallies, an array that lives in local memory.
  llvm::DenseMap<unsigned, unsigned> CalleeIndex;
  Value *CalleeTallies = nullptr;
};

} // namespace warptally

#endif
