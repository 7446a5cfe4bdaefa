//===- EmitAccesses.cpp - Writes the probes of memory accesses ------------===//

#include "abi/abi.h"
#include "device/Emitter.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

std::pair<Value *, Value *> Emitter::unpack(Value *Both) {
  Value *Low = B.CreateTrunc(Both, B.getInt32Ty());
  return {Low, B.CreateTrunc(B.CreateLShr(Both, 32), B.getInt32Ty())};
}

/// This and guardOf() give 0 or 1.
Value *Emitter::pointsInto(Space Where, Value *Pointer) {
  return Probes.call(B, "is_" + nameOf(Where), Pointer);
}

Value *Emitter::guardOf(const Access &A) {
  return A.Guard ? B.CreateZExt(B.CreateIsNotNull(A.Guard), B.getInt32Ty()) : B.getInt32(1);
}

Value *Emitter::emitAddress(const Access &A) {
  // Local and constant costs depend only on which lanes' addresses are equal.
  Value *Pointer = A.Pointer;
  if (A.Where == Space::Global)
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(ADDRESS_SPACE_GLOBAL));
  else if (A.Where == Space::Shared)
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(ADDRESS_SPACE_SHARED));
  Type *Ty = A.Where == Space::Global ? B.getInt64Ty() : B.getInt32Ty();
  Value *Address = B.CreatePtrToInt(Pointer, Ty);
  return A.Offset ? B.CreateAdd(Address, ConstantInt::getSigned(Ty, A.Offset)) : Address;
}

/// Continues with only the lanes that carry out the access, and returns their mask.
Value *Emitter::emitSubset(const Segment &S, const MemoryProbe &Probe, const Passage &Counts,
                           Value *Mask) {
  const Access &A = Probe.Target;
  Value *TakesPart = guardOf(A);
  if (Probe.IsGeneric)
    TakesPart = B.CreateAnd(pointsInto(A.Where, A.Pointer), TakesPart);
  Mask = ballot(Mask, TakesPart);
  moveIntoIf(TakesPart);
  Instruction *Rest = &*B.GetInsertPoint();
  emitPassage(S, Counts, Mask);
  moveTo(Rest);
  return Mask;
}

/// Counts the request if a glance settles it, and continues where it has not.
void Emitter::emitGlance(const Segment &S, const MemoryProbe &Probe, Value *Mask, Value *Address) {
  if (!Probe.Ideal) {
    moveIntoIf(Probes.call(B, "differs", {Mask, Address}));
    return;
  }
  const Access &A = Probe.Target;
  Value *Size = B.getInt32(A.Size);
  Value *OnlyFull = B.getInt32(!S.Tallies); // Those leave nothing to count outside loops.
  auto [IsSettled, Pays] =
      unpack(A.Where == Space::Global
                 ? Probes.call(B, "glance_global", {Mask, Address, Size, OnlyFull})
                 : Probes.call(B, "glance_shared", {Mask, Address, Size, mayPair(A), OnlyFull}));
  if (S.Tallies)
    addToTally(*Probe.Ideal, B.CreateAnd(IsSettled, Pays));
  moveIntoIf(B.CreateIsNull(IsSettled));
}

/// \p First, if set, has one lane for each distinct address.
Value *Emitter::emitCost(const Access &A, Value *Mask, Value *Address, Value *First) {
  Value *Partner = A.Partner ? B.CreatePtrToInt(A.Partner, B.getInt64Ty()) : nullptr;
  if (A.Rule == CostRule::PastCache)
    return Probes.call(B, A.Where == Space::Global ? "uncached_source" : "uncached_target",
                       {Mask, Address, Partner});
  if (A.Rule == CostRule::ThroughCache)
    return Probes.call(B, "cached_target" + Twine(A.Size), {Mask, Address, Partner});
  if (A.Rule == CostRule::Serial)
    return Probes.call(B, "serial" + Twine(std::max(A.Size, 4U)), {Mask, Address});
  if (A.Where == Space::Global)
    return Probes.call(B, "global", {Mask, Address, B.getInt32(A.Size)});
  if (A.Where == Space::Shared && First && A.Size == sizeof(uint32_t))
    return Probes.call(B, "words", {Mask, Address, First});
  if (A.Where == Space::Shared)
    return Probes.call(B, "shared" + Twine(std::max(A.Size, 4U)), {Mask, Address, mayPair(A)});
  return Probes.call(B, nameOf(A.Where), {Mask, Address});
}

void Emitter::emitMemoryProbe(const Segment &S, const MemoryProbe &Probe, Value *Mask) {
  const Access &A = Probe.Target;
  moveTo(Probe.Before);
  if (Probe.Subset)
    Mask = emitSubset(S, Probe, *Probe.Subset, Mask);
  Value *Address = emitAddress(A);
  Value *First = nullptr;
  if (Probe.Collisions) {
    First = Probes.call(B, "first_lanes",
                        {Mask, B.CreateZExt(Address, B.getInt64Ty()), B.getInt32(A.Size)});
    add(S, *Probe.Collisions, Mask,
        B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.CreateXor(Mask, First)));
  }
  if (canGlance(A.Rule))
    emitGlance(S, Probe, Mask, Address);

  auto [Ideal, Excess] = unpack(emitCost(A, Mask, Address, First));
  if (Probe.Ideal)
    add(S, *Probe.Ideal, Mask,
        S.Tallies || !canGlance(A.Rule)
            ? Ideal
            : B.CreateSub(B.getInt32(expectedIdeal(A.Where, A.Size)), Ideal));
  add(S, Probe.Excess, Mask, Excess);
  Value *Example =
      B.CreateIntToPtr(B.CreateAdd(Current->slot(), B.getInt64(Probe.Example * sizeof(wt_example))),
                       B.getPtrTy(ADDRESS_SPACE_GLOBAL));
  Probes.call(B, "example",
              {Mask, Ideal, Excess, B.getInt32(A.Where == Space::Global),
               B.CreateZExt(Address, B.getInt64Ty()), Example});
}

void Emitter::emitStray(const Segment &S, const Stray &Rest, Value *Mask) {
  Value *IsKnown = B.CreateXor(guardOf(Rest.Target), 1);
  for (Space Where : Rest.Measured)
    IsKnown = B.CreateOr(pointsInto(Where, Rest.Target.Pointer), IsKnown);
  addFlag(S, Rest.Counter, Mask,
          B.CreateZExt(B.CreateICmpNE(ballot(Mask, IsKnown), Mask), B.getInt32Ty()));
}
