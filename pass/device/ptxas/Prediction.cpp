//===- Prediction.cpp - The accesses that ptxas will leave ----------------===//
//
// Within a spell, a load is dropped if its value was loaded or stored on every way to it. Then
// shared loads of whole words become one if they cover three words of an aligned 16 bytes, or both
// of an aligned 8. Two or four shared stores of one size, from 2 bytes up, become one if they
// follow one another and fill an aligned range.
//
//===----------------------------------------------------------------------===//

#include "device/ptxas/Prediction.h"

using namespace llvm;
using namespace warptally;

/// How many loads apart two may be and still be compared, which keeps long spells linear.
static constexpr size_t Window = 128;

/// Whether ptxas is free to drop or merge \p A. One that it has is left with a size of zero.
static bool isOrdinary(const Access &A) {
  return A.Size && A.Rule == CostRule::Plain && !A.IsOrdered && !A.Guard &&
         is_contained({Origin::Plain, Origin::Copy}, A.Via);
}

/// The size of each of the registers that \p A moves.
static unsigned elementBytes(const Access &A) {
  if (!isa<LoadInst, StoreInst>(A.Inst))
    return A.Size;
  Type *Element = getLoadStoreType(A.Inst)->getScalarType();
  return std::min<unsigned>(A.Size, A.Inst->getDataLayout().getTypeStoreSize(Element));
}

/// Null for a plain load or store. Others may have different cache hints.
static const Value *assemblyOf(const Access &A) {
  const auto *Call = dyn_cast<CallBase>(A.Inst);
  return Call && Call->isInlineAsm() ? Call->getCalledOperand() : nullptr;
}

/// Whether \p A could become part of a shared access of \p Bytes.
static bool isMergeable(const Access &A, unsigned Bytes) {
  return isOrdinary(A) && A.Where == Space::Shared && A.Size <= Bytes &&
         A.Size >= (A.What == Operation::Load ? WordSize : std::max(2U, Bytes / 4));
}

namespace {

/// The accesses that lie in one aligned range with a first one.
class MergedRange {
public:
  MergedRange(Access &First, unsigned Place, unsigned Bytes)
      : First(First), Place(Place), Bytes(Bytes),
        Covered(maskTrailingOnes<unsigned>(First.Size) << Place) {}

  /// Takes in \p Other, which is \p Distance above the first, if that is within the range.
  bool add(Access &Other, std::optional<int64_t> Distance) {
    if (!Distance || uint64_t(*Distance + Place) >= Bytes)
      return false;
    Covered |= maskTrailingOnes<unsigned>(Other.Size) << (*Distance + Place);
    Others.push_back(&Other);
    return true;
  }

  void mergeIfFull() {
    unsigned MayMiss = Bytes == 16 && First.What == Operation::Load ? WordSize : 0;
    if (Others.empty() || popcount(Covered) + MayMiss < Bytes)
      return;
    First.Offset -= Place;
    First.Size = Bytes;
    for (Access *Other : Others)
      Other->Size = 0;
  }

private:
  Access &First;
  unsigned Place, Bytes, Covered;
  SmallVector<Access *, 4> Others;
};

struct Predictor {
  const SharedLayout &Layout;
  const DominatorTree &DT;
  ScalarEvolution &SE;

  bool precedes(const Access &A, const Access &B) const {
    return A.Inst == B.Inst || DT.dominates(A.Inst, B.Inst);
  }
  bool supplies(const Access &Earlier, const Access &Load) const;
  void dropKnownLoads(const Spell &S) const;
  std::optional<MergedRange> rangeAround(Access &First, unsigned Bytes) const;
  void takeLoads(MergedRange Range, const Access &First, ArrayRef<Access *> Later,
                 unsigned Bytes) const;
  void takeStores(MergedRange Range, const Access &First, ArrayRef<Access *> Later,
                  unsigned Bytes) const;
  void mergeLoads(ArrayRef<Access *> Loads, unsigned Bytes) const;
  void mergeStores(ArrayRef<Access *> Run, unsigned Bytes) const;
};

} // namespace

bool Predictor::supplies(const Access &Earlier, const Access &Load) const {
  if (!isOrdinary(Earlier) || Earlier.Variable != Load.Variable ||
      elementBytes(Earlier) != elementBytes(Load) || assemblyOf(Earlier) != assemblyOf(Load))
    return false;
  std::optional<int64_t> Distance = distanceBetween(Load, Earlier, SE);
  return Distance && *Distance >= 0 && *Distance + Load.Size <= Earlier.Size &&
         precedes(Earlier, Load);
}

void Predictor::dropKnownLoads(const Spell &S) const {
  SmallVector<const Access *> Kept;
  for (Access *Load : S.Loads) {
    auto Supplies = [&](const Access *Earlier) { return supplies(*Earlier, *Load); };
    if (isOrdinary(*Load) &&
        (any_of(S.Stores, Supplies) || any_of(ArrayRef(Kept).take_back(Window), Supplies)))
      Load->Size = 0;
    else
      Kept.push_back(Load);
  }
}

std::optional<MergedRange> Predictor::rangeAround(Access &First, unsigned Bytes) const {
  std::optional<unsigned> Place =
      isMergeable(First, Bytes) ? Layout.placeIn(First, Bytes) : std::nullopt;
  return Place ? std::optional(MergedRange(First, *Place, Bytes)) : std::nullopt;
}

void Predictor::takeLoads(MergedRange Range, const Access &First, ArrayRef<Access *> Later,
                          unsigned Bytes) const {
  for (Access *Other : Later.take_front(Window))
    if (isMergeable(*Other, Bytes) && precedes(First, *Other))
      Range.add(*Other, Layout.distance(*Other, First, SE));
  Range.mergeIfFull();
}

void Predictor::takeStores(MergedRange Range, const Access &First, ArrayRef<Access *> Later,
                           unsigned Bytes) const {
  for (Access *Other : Later.take_front(Window)) {
    if (!Other->Size)
      continue;
    if (Other->What != Operation::Store || !isMergeable(*Other, Bytes) ||
        Other->Size != First.Size || !Range.add(*Other, Layout.distance(*Other, First, SE)))
      break;
  }
  Range.mergeIfFull();
}

void Predictor::mergeLoads(ArrayRef<Access *> Loads, unsigned Bytes) const {
  for (size_t Index = 0; Index < Loads.size(); ++Index)
    if (std::optional<MergedRange> Range = rangeAround(*Loads[Index], Bytes))
      takeLoads(*Range, *Loads[Index], Loads.drop_front(Index + 1), Bytes);
}

void Predictor::mergeStores(ArrayRef<Access *> Run, unsigned Bytes) const {
  for (size_t Index = 0; Index < Run.size(); ++Index) {
    if (Run[Index]->What != Operation::Store)
      continue;
    if (std::optional<MergedRange> Range = rangeAround(*Run[Index], Bytes))
      takeStores(*Range, *Run[Index], Run.drop_front(Index + 1), Bytes);
  }
}

/// The accesses of a block that may touch shared memory, cut at each barrier.
static std::vector<std::vector<Access *>> sharedRunsOf(MutableArrayRef<Stretch> Parts) {
  std::vector<std::vector<Access *>> Runs(1);
  const Instruction *Seen = &Parts.front().Start->getParent()->front();
  for (Stretch &Part : Parts)
    for (Access &A : Part.Accesses) {
      if (!is_contained({Space::Shared, Space::Generic}, A.Where))
        continue;
      for (; Seen != A.Inst; Seen = Seen->getNextNode())
        if (isBarrierToPtxas(*Seen))
          Runs.emplace_back();
      Runs.back().push_back(&A);
    }
  return Runs;
}

void warptally::predictPtxas(BlockTraffic &Blocks, const SharedLayout &Layout,
                             const DominatorTree &DT, ScalarEvolution &SE) {
  Predictor P = {Layout, DT, SE};
  for (const Spell &S : findSpells(Blocks, Space::Global))
    P.dropKnownLoads(S);
  for (const Spell &S : findSpells(Blocks, Space::Shared)) {
    P.dropKnownLoads(S);
    for (unsigned Bytes : {16, 8})
      P.mergeLoads(S.Loads, Bytes);
  }
  for (std::vector<Stretch> &Parts : make_second_range(Blocks)) {
    for (const std::vector<Access *> &Run : sharedRunsOf(Parts))
      for (unsigned Bytes : {16, 8, 4})
        P.mergeStores(Run, Bytes);
    for (Stretch &Part : Parts)
      erase_if(Part.Accesses, [](const Access &A) { return A.Size == 0; });
  }
}
