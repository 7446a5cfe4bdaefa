//===- Reuse.cpp - Values that go through memory and could stay in registers ===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

/// No address is followed through more instructions than this.
static constexpr unsigned DeepestAddress = 12;
/// A load is compared with no more than so many stores of its loop.
static constexpr size_t ComparedStores = 16;

/// After these, other threads may rightly have changed memory.
static bool letsOthersWrite(const Instruction &I) {
  return isa<FenceInst>(I) ||
         (isa<CallBase>(I) && I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I) &&
          !isExchangeOfLanes(I) && mathFunctionOf(I).empty());
}

namespace {
class RepeatFinder {
public:
  explicit RepeatFinder(const Body &B);
  void run();

private:
  bool staysIn(const Value &V, const Loop &L, unsigned Depth = 0);
  void noteOverlap(const Access &Load, const Loop &L);

  const Body &B;
  DenseSet<const Loop *> Shared;
  DenseMap<const Loop *, SmallVector<const Access *>> Stores;
  DenseMap<std::pair<const Value *, const Loop *>, bool> Stays;
};
} // namespace

RepeatFinder::RepeatFinder(const Body &B) : B(B) {
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block) {
      const Access *A = B.accessOf(I);
      bool IsShared = letsOthersWrite(I);
      for (const Loop *L = B.Loops.getLoopFor(Block); L; L = L->getParentLoop()) {
        if (IsShared)
          Shared.insert(L);
        if (A && A->What != Operation::Load && Stores[L].size() < ComparedStores)
          Stores[L].push_back(A);
      }
    }
}

/// A pointer that is itself loaded again in each trip stays too, unless the loop stores to it.
bool RepeatFinder::staysIn(const Value &V, const Loop &L, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || !L.contains(I))
    return true;
  if (auto Known = Stays.find({&V, &L}); Known != Stays.end())
    return Known->second;
  const auto *Load = dyn_cast<LoadInst>(I);
  auto Overwrites = [&](const Access *Store) {
    return mayShareBuffer(*Store->Pointer, *Load->getPointerOperand());
  };
  bool Result =
      Depth < DeepestAddress && !isa<PHINode>(I) &&
      (Load ? Load->isSimple() && none_of(Stores[&L], Overwrites) : !I->mayReadOrWriteMemory()) &&
      all_of(
          I->operand_values(),
          [&](const Value *Operand) { return staysIn(*Operand, L, Depth + 1); });
  return Stays[{&V, &L}] = Result;
}

/// Says whether an earlier trip may have written what \p Load reads.
void RepeatFinder::noteOverlap(const Access &Load, const Loop &L) {
  Step *Own = B.stepOf(*Load.Inst);
  if (Own && any_of(Stores[&L], [&](const Access *Store) {
        return Store->Where == Load.Where && mayShareBuffer(*Store->Pointer, *Load.Pointer) &&
               none_of(Stores[&L],
                       [&](const Access *Same) { return Same->Pointer == Load.Pointer; });
      }))
    Own->Traits.insert("overwritten");
}

void RepeatFinder::run() {
  DenseMap<std::tuple<const Value *, int64_t, unsigned>, const Access *> Latest;
  for (const BasicBlock *Block : B.Blocks) {
    const Loop *L = B.Loops.getLoopFor(Block);
    if (B.Loops.isLoopHeader(Block))
      Latest.clear();
    for (const Instruction &I : *Block) {
      const Access *A = B.accessOf(I);
      if (letsOthersWrite(I))
        Latest.clear();
      if (!A || !isa<LoadInst, StoreInst>(I) || A->IsOrdered || A->Where == Space::Constant)
        continue;
      if (L && A->What == Operation::Load)
        noteOverlap(*A, *L);
      const Access *Earlier = std::exchange(Latest[{A->Pointer, A->Offset, A->Size}], A);
      if (L && !Shared.contains(L) && staysIn(*A->Pointer, *L)) {
        B.add(I, Figure::Repeats, 1);
      } else if (Earlier && (A->What == Operation::Load || Earlier->What == Operation::Store) &&
                 B.Dominators.dominates(Earlier->Inst, &I)) {
        B.add(I, Figure::Repeats, 1);
      }
    }
  }
}

/// Whether \p Index would be a constant if the loops whose counters it has were unrolled in full.
static bool followsCounters(const Value &Index, DenseSet<const Value *> &Seen) {
  if (isa<Constant, AllocaInst, Argument>(Index) || !Seen.insert(&Index).second)
    return true;
  const auto *I = dyn_cast<Instruction>(&Index);
  return I && !isa<LoadInst>(I) && specialRegisterOf(I).empty() &&
         all_of(I->operand_values(),
                [&](const Value *Operand) { return followsCounters(*Operand, Seen); });
}

static void describeArrays(const Body &B) {
  MapVector<const AllocaInst *, SmallVector<const Access *>> Arrays;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      if (const Access *A = B.accessOf(I); A && A->Where == Space::Local)
        if (const auto *Array = dyn_cast<AllocaInst>(getUnderlyingObjectAggressive(A->Pointer)))
          Arrays[Array].push_back(A);
  for (const auto &[Array, Accesses] : Arrays) {
    DenseSet<const Value *> Seen;
    bool IsCounted =
        all_of(Accesses, [&](const Access *A) { return followsCounters(*A->Pointer, Seen); });
    bool HasCounter = any_of(Seen, [&](const Value *V) {
      return isa<PHINode>(V) && B.Loops.isLoopHeader(cast<PHINode>(V)->getParent());
    });
    IsCounted &= HasCounter || none_of(Seen, IsaPred<Argument, PHINode, SelectInst>);
    std::optional<TypeSize> Bytes = Array->getAllocationSize(B.F.getDataLayout());
    for (const Access *A : Accesses)
      if (Step *Own = B.stepOf(*A->Inst)) {
        Own->ArrayBytes = Bytes ? Bytes->getFixedValue() : 0;
        Own->Traits.insert(!IsCounted   ? "indexed-by-data"
                           : HasCounter ? "indexed-by-counter"
                                        : "lent");
      }
  }
}

void warptally::addReuse(const Body &B) {
  RepeatFinder(B).run();
  describeArrays(B);
}
