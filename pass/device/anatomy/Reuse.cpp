//===- Reuse.cpp - Values that go through memory and could stay in registers ===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

/// No address is followed through more instructions than this.
static constexpr unsigned DeepestAddress = 12;
/// And no counter through more than this, which unrolling makes many.
static constexpr unsigned LongestCounter = 256;

/// After these, other threads may rightly have changed memory.
static bool letsOthersWrite(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return isa<FenceInst, AtomicCmpXchgInst>(I) || (Load && !Load->isSimple()) ||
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
  bool isLinearIn(const Value &V, const Loop &L, unsigned Depth = 0);
  bool isWrittenIn(const Value &Pointer, const Loop &L) const;
  bool mayHitAnything(const Access &A);
  void noteOverlap(const Access &Load, const Loop &L);
  void visit(const Access &A, const Loop *L);

  const Body &B;
  DenseSet<const Loop *> Shared;
  DenseSet<std::pair<const Value *, const Loop *>> Stored;
  /// What each loop writes with atomics, or at addresses that follow no counter.
  DenseMap<const Loop *, WrittenBuffers> Scattered;
  DenseMap<std::pair<const Value *, const Loop *>, bool> Stays, Linear;
  /// Accesses are numbered in turn.
  unsigned Now = 0;
  /// The last access to each address.
  DenseMap<std::tuple<const Value *, int64_t, unsigned>, std::pair<const Access *, unsigned>>
      Latest;
  /// By buffer, the last write that may have hit anything in it.
  DenseMap<const Value *, unsigned> Spoilt;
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
        if (A && A->What != Operation::Load)
          Stored.insert({A->Pointer, L});
        if (A && mayHitAnything(*A))
          Scattered[L].add(B.Memory.of(*A->Pointer));
      }
    }
}

bool RepeatFinder::isWrittenIn(const Value &Pointer, const Loop &L) const {
  auto Found = B.Written.find(&L);
  return Found != B.Written.end() && Found->second.mayHave(B.Memory.of(Pointer));
}

/// Whether \p A is a write of which not even the author can say what in its buffer it leaves alone.
bool RepeatFinder::mayHitAnything(const Access &A) {
  if (A.What != Operation::Store)
    return A.What == Operation::Atomic;
  const Loop *L = B.Loops.getLoopFor(A.Inst->getParent());
  return L ? !isLinearIn(*A.Pointer, *L) : B.ByData.contains(dyn_cast<Instruction>(A.Pointer));
}

/// Whether \p V is made only of counters and of what stays, so that no two trips have it alike
/// unless all do.
bool RepeatFinder::isLinearIn(const Value &V, const Loop &L, unsigned Depth) {
  if (staysIn(V, L))
    return true;
  // A counter comes back to itself.
  if (auto [Known, IsNew] = Linear.try_emplace({&V, &L}, true); !IsNew)
    return Known->second;
  const auto &I = cast<Instruction>(V);
  const auto *Disjoint = dyn_cast<PossiblyDisjointInst>(&I);
  // This is how a counter is widened that the compiler keeps in 64 bits.
  bool Widens = I.getOpcode() == Instruction::And && isa<ConstantInt>(I.getOperand(1)) &&
                cast<ConstantInt>(I.getOperand(1))->getValue().getActiveBits() > 30;
  bool Result =
      Depth < LongestCounter &&
      (isa<GetElementPtrInst, CastInst, FreezeInst>(I) || Widens ||
       (isa<PHINode>(I) && I.getParent() == L.getHeader()) ||
       (Disjoint && Disjoint->isDisjoint()) || (isa<AShrOperator>(I) && I.isExact()) ||
       is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl},
                    I.getOpcode())) &&
      all_of(
          I.operand_values(),
          [&](const Value *Operand) { return isLinearIn(*Operand, L, Depth + 1); });
  return Linear[{&V, &L}] = Result;
}

/// A pointer that is itself loaded again in each trip stays too, unless the loop stores to it.
bool RepeatFinder::staysIn(const Value &V, const Loop &L, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || !L.contains(I))
    return true;
  if (auto Known = Stays.find({&V, &L}); Known != Stays.end())
    return Known->second;
  const auto *Load = dyn_cast<LoadInst>(I);
  bool Result = Depth < DeepestAddress && !isa<PHINode>(I) &&
                (Load ? Load->isSimple() && !isWrittenIn(*Load->getPointerOperand(), L)
                      : !I->mayReadOrWriteMemory()) &&
                all_of(
                    I->operand_values(),
                    [&](const Value *Operand) { return staysIn(*Operand, L, Depth + 1); });
  return Stays[{&V, &L}] = Result;
}

/// Says whether an earlier trip may have written what \p Load reads. It hasn't if each trip updates
/// an element of its own.
void RepeatFinder::noteOverlap(const Access &Load, const Loop &L) {
  Step *Own = B.stepOf(*Load.Inst);
  const Value &Pointer = *Load.Pointer;
  if (Own && isWrittenIn(Pointer, L) &&
      (!Stored.contains({&Pointer, &L}) || staysIn(Pointer, L) || !isLinearIn(Pointer, L)))
    Own->Traits.insert("overwritten");
}

void RepeatFinder::visit(const Access &A, const Loop *L) {
  const Value *Buffer = B.Memory.of(*A.Pointer);
  unsigned Since = std::max(Spoilt.lookup(Buffer), Spoilt.lookup(nullptr));
  ++Now;
  if (mayHitAnything(A))
    Spoilt[Buffer] = Now;
  if (L && A.What == Operation::Load)
    noteOverlap(A, *L);
  if (!isa<LoadInst, StoreInst>(A.Inst) || A.IsOrdered)
    return;
  auto [Earlier, When] = std::exchange(Latest[{A.Pointer, A.Offset, A.Size}], {&A, Now});
  bool IsInEachTrip =
      L && !Shared.contains(L) && !Scattered[L].mayHave(Buffer) && staysIn(*A.Pointer, *L);
  if (IsInEachTrip || (Earlier && When >= Since &&
                       (A.What == Operation::Load || Earlier->What == Operation::Store) &&
                       B.Dominators.dominates(Earlier->Inst, A.Inst)))
    B.add(*A.Inst, Figure::Repeats, 1);
}

void RepeatFinder::run() {
  for (const BasicBlock *Block : B.Blocks) {
    if (B.Loops.isLoopHeader(Block))
      Latest.clear();
    for (const Instruction &I : *Block) {
      if (letsOthersWrite(I))
        Latest.clear();
      if (const Access *A = B.accessOf(I); A && A->Where != Space::Constant)
        visit(*A, B.Loops.getLoopFor(Block));
    }
  }
}

/// Why an array with these \p Accesses is in memory. It is indexed by counters if each address
/// would be a constant once their loops had constant bounds and were unrolled in full.
static StringRef indexingOf(const Body &B, ArrayRef<const Access *> Accesses, bool IsLent) {
  SetVector<const Value *> Parts;
  for (const Access *A : Accesses)
    Parts.insert(A->Pointer);
  bool HasCounter = false;
  bool HasOpenBounds = false;
  bool HasArgument = false;
  bool HasChoice = false;
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    HasArgument |= isa<Argument>(Parts[Next]);
    const auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || isa<AllocaInst>(I))
      continue;
    if (I->mayReadOrWriteMemory() || !specialRegisterOf(I).empty() || B.ByData.contains(I) ||
        (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
      return "indexed-by-data";
    HasChoice |= isa<PHINode, SelectInst>(I);
    if (isa<PHINode>(I) && B.Loops.isLoopHeader(I->getParent())) {
      auto Shape = B.LoopIndex.find(B.Loops.getLoopFor(I->getParent()));
      HasCounter = true;
      HasOpenBounds |=
          Shape == B.LoopIndex.end() || !B.Result.Loops[Shape->second].Traits.count("fixed-trips");
    }
    Parts.insert_range(I->operand_values());
  }
  // An argument may be a bound, from which the remainder of an unrolled loop starts.
  if (HasCounter && (HasOpenBounds || !HasArgument))
    return IsLent ? "lent" : "indexed-by-counter";
  return HasArgument || HasChoice ? "indexed-by-data" : "lent";
}

static SmallPtrSet<const Value *, 4> objectsLentBy(const Body &B) {
  SmallPtrSet<const Value *, 4> Lent;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(Call))
        for (const Value *Given : Call->args())
          Lent.insert(getUnderlyingObject(Given));
  return Lent;
}

static void describeArrays(const Body &B) {
  MapVector<const AllocaInst *, SmallVector<const Access *>> Arrays;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      if (const Access *A = B.accessOf(I); A && A->Where == Space::Local)
        if (const auto *Array = dyn_cast<AllocaInst>(getUnderlyingObjectAggressive(A->Pointer)))
          Arrays[Array].push_back(A);
  SmallPtrSet<const Value *, 4> Lent = objectsLentBy(B);
  for (const auto &[Array, Accesses] : Arrays) {
    StringRef Indexing = indexingOf(B, Accesses, Lent.contains(Array));
    std::optional<TypeSize> Bytes = Array->getAllocationSize(B.F.getDataLayout());
    for (const Access *A : Accesses)
      if (Step *Own = B.stepOf(*A->Inst)) {
        Own->ArrayBytes = Bytes ? Bytes->getFixedValue() : 0;
        Own->Traits.insert(Indexing);
      }
  }
}

void warptally::addReuse(const Body &B) {
  RepeatFinder(B).run();
  describeArrays(B);
}
