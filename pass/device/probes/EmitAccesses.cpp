//===- EmitAccesses.cpp - Writes the probes of memory accesses ------------===//

#include "device/probes/Emitter.h"
#include "device/traffic/Addresses.h"
#include "probes/protocol.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

static std::string probeNameOf(const Access &A) {
  std::string Width = std::to_string(std::max(A.Size, WordSize));
  if (A.Rule == CostRule::PastCache)
    return A.Where == Space::Global ? "uncached_source" : "uncached_target";
  if (A.Rule == CostRule::ThroughCache)
    return "cached_target" + Width;
  std::string InBanks = (A.What == Operation::Atomic ? "combined" : "shared") + Width;
  if (A.Rule == CostRule::Serial)
    InBanks = "serial" + Width;
  if (A.Where == Space::Shared)
    return InBanks;
  if (A.Where == Space::Generic)
    return "generic_" + InBanks;
  return A.Where == Space::Global && A.What == Operation::Atomic ? "global_atomic"
                                                                 : nameOf(A.Where).str();
}

Value *Emitter::emitAddress(const Access &A) {
  // Local and constant costs depend only on which lanes' addresses are equal.
  Value *Pointer = A.Pointer;
  if (A.Where == Space::Global)
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(ADDRESS_SPACE_GLOBAL));
  else if (A.Where == Space::Shared)
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(ADDRESS_SPACE_SHARED));
  Type *Ty = A.mayBeGlobal() ? B.getInt64Ty() : B.getInt32Ty();
  Value *Address = B.CreatePtrToInt(Pointer, Ty);
  return A.Offset ? B.CreateAdd(Address, ConstantInt::getSigned(Ty, A.Offset)) : Address;
}

Value *Emitter::describe(const MemoryProbe &Probe) {
  const Access &A = Probe.Target;
  const Meter &M = Whole.Meters[Probe.MeterIndex];
  return B.getInt32((mayPair(A) ? WT_ACCESS_MAY_PAIR : 0) | M.Expected << WT_ACCESS_IDEAL_SHIFT |
                    A.Size << WT_ACCESS_SIZE_SHIFT |
                    (M.Misalignment ? WT_ACCESS_IS_MISALIGNED : 0) |
                    M.Example << WT_ACCESS_EXAMPLE_SHIFT);
}

void Emitter::emitCall(const MemoryProbe &Probe) {
  const Access &A = Probe.Target;
  SmallVector<Value *, 8> Args = {emitAddress(A)};
  if (is_contained({CostRule::ThroughCache, CostRule::PastCache}, A.Rule))
    Args.push_back(B.CreatePtrToInt(A.Partner, B.getInt64Ty()));
  Args.push_back(describe(Probe));
  if (!Probe.Costs) {
    count(probeNameOf(A), Args, placeOf(Probe));
    return;
  }
  Args.insert(Args.begin(), Probe.IsRemembered ? B.getInt32(0) : read(*Probe.Costs));
  Value *Costs = count("tally_" + probeNameOf(A), Args, placeOf(Probe));
  if (!Probe.IsRemembered) {
    write(*Probe.Costs, Costs);
    return;
  }
  write(*Probe.Costs, B.CreateSelect(isFull(), Costs, read(*Probe.Costs)));
  Instruction *Next = &*B.GetInsertPoint();
  moveIntoIf(B.CreateNot(isFull()));
  count("flush_costs", {Costs, B.getInt32(1)}, placeOf(Probe));
  B.SetInsertPoint(Next);
}

/// Whether the shortcut fails, alignment aside. That is the same in all lanes.
Value *Emitter::emitDoubt(const Shortcut &When) {
  SmallVector<Value *, 3> Reasons;
  if (When.NeedsFullWarp)
    Reasons.push_back(B.CreateNot(isFull()));
  if (When.NeedsWholeRows)
    Reasons.push_back(
        B.CreateIsNotNull(Probes.call(B, "has_broken_rows", B.getInt32(When.SeamlessWidth))));
  if (When.NeedsTrial)
    Reasons.push_back(Conflicts[When.Trial]);
  return B.CreateOr(Reasons);
}

/// The lowest bits say how far consecutive elements lie from where their meter expects them.
Value *Emitter::emitDisplacement(const MemoryProbe &Probe, Value *Address) {
  Value *Expected = B.CreateAdd(B.CreateMul(emitLaneId(*C.F), B.getInt32(Probe.Target.Size)),
                                B.getInt32(Whole.Meters[Probe.MeterIndex].Misalignment));
  return B.CreateSub(B.CreateTrunc(Address, B.getInt32Ty()), Expected);
}

/// The probes all run under one condition.
void Emitter::emitGroup(ArrayRef<const MemoryProbe *> Group) {
  SmallVector<Value *, 2> Conditions;
  if (Group.front()->IsAlike)
    Conditions.push_back(isFirstBlock());
  if (const std::optional<Shortcut> &When = Group.front()->Unless) {
    Value *Doubt = emitDoubt(*When);
    if (When->NeedsAlignment) {
      Value *Starts = B.getInt32(0);
      for (const MemoryProbe *Probe : Group)
        Starts = B.CreateOr(emitDisplacement(*Probe, emitAddress(Probe->Target)), Starts);
      Doubt = B.CreateOr(Doubt, isWithinSector(Starts));
    }
    Conditions.push_back(Doubt);
  }
  if (Group.front()->IsRemembered)
    Conditions.push_back(
        B.CreateOr(B.CreateNot(isFull()), B.CreateIsNull(read(Group.front()->FullWarps))));
  if (!Conditions.empty())
    moveIntoIf(B.CreateAnd(Conditions));
  for (const MemoryProbe *Probe : Group)
    emitCall(*Probe);
}

void Emitter::emitGuarded(const MemoryProbe &Probe) {
  moveIntoIf(B.CreateIsNotNull(Probe.Target.Guard));
  count("passage", {}, {Whole.Meters[Probe.MeterIndex].GuardCounter});
  if (!Probe.Unless || !Probe.Unless->isUnconditional())
    emitCall(Probe);
}

/// Probes that run under one condition share its branch.
void Emitter::emitBatch(ArrayRef<MemoryProbe> Batch) {
  std::map<std::tuple<bool, bool, Shortcut>, SmallVector<const MemoryProbe *>> Groups;
  for (const MemoryProbe &Probe : Batch) {
    B.SetInsertPoint(Probe.Before);
    if (Probe.Target.Guard)
      emitGuarded(Probe);
    else
      Groups[{Probe.IsAlike, Probe.IsRemembered, Probe.Unless ? *Probe.Unless : Shortcut()}]
          .push_back(&Probe);
  }
  for (ArrayRef<const MemoryProbe *> Group : make_second_range(Groups)) {
    B.SetInsertPoint(Batch.front().Before);
    emitGroup(Group);
  }
}

void Emitter::emitSweep(const Sweep &S, Instruction *Before) {
  const Access &A = S.Probe.Target;
  B.SetInsertPoint(Before);
  moveIntoBlocksFor(S.Probe.IsAlike);
  Value *Trips = read(S.Trips);
  Value *Address = B.CreateFreeze(emitAddress(A));
  if (const std::optional<Shortcut> &When = S.Probe.Unless) {
    Value *Doubt = emitDoubt(*When);
    if (When->NeedsFullWarp && !S.HasEvenTrips)
      Doubt = B.CreateOr(Doubt, B.CreateIsNotNull(Probes.call(B, "differs", {mask(), Trips})));
    if (When->NeedsAlignment)
      Doubt =
          B.CreateOr(Doubt, isWithinSector(B.CreateOr(emitDisplacement(S.Probe, Address), S.Step)));
    moveIntoIf(Doubt);
  }
  count("sweep_" + probeNameOf(A), {Trips, Address, S.Step, describe(S.Probe)}, placeOf(S.Probe));
}

void Emitter::emitTrials() {
  for (const auto &[A, Before] : Own.Trials) {
    B.SetInsertPoint(Before);
    Conflicts.push_back(
        B.CreateIsNotNull(Probes.call(B, "has_conflicts", B.CreateFreeze(emitAddress(A)))));
  }
}
