//===- PlanAccesses.cpp - The probes and counters of memory accesses ------===//

#include "abi/abi.h"
#include "device/Planner.h"
#include "device/Uniformity.h"
#include "support/Names.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

static constexpr unsigned SectorSize = 32, WordSize = 4, LineSize = 128;
/// Probes wait until this many can run together, so that the loads before them still overlap. Any
/// more would keep too many addresses in registers.
static constexpr size_t BatchSize = 8;
/// How many earlier probes to try when looking for one that an access can share.
static constexpr size_t SharingWindow = 64;

bool warptally::canGlance(CostRule Rule) {
  return Rule == CostRule::Plain || Rule == CostRule::Unpaired;
}

unsigned warptally::expectedIdeal(Space Where, unsigned Size) {
  return Where == Space::Global ? Size * WT_WARP_SIZE / SectorSize : divideCeil(Size, WordSize);
}

/// Each word of a local element lies in a row of its own, and all rows cost the same, as do all
/// passes of an atomic. So probes count one of them, which keeps a cost within the number of lanes.
static int repeatsOf(const Site &S) {
  return int(S.Where == Space::Local ? divideCeil(S.Size, WordSize) : S.Passes);
}

/// \p A, as it is for the lanes whose pointers are into \p Where.
static Access inSpace(Access A, Space Where) {
  A.Where = Where;
  if (Where != Space::Shared && A.Rule != CostRule::PastCache) {
    A.Rule = CostRule::Plain;
    A.Passes = 1;
  }
  return A;
}

static bool areApartBy(int64_t Period, const Access &A, const Access &B, ScalarEvolution &SE) {
  std::optional<int64_t> Distance = distanceBetween(A, B, SE);
  return Distance && *Distance % Period == 0;
}

static Access partnerOf(Access A) {
  A.Pointer = A.Partner;
  A.Offset = 0;
  return A;
}

/// Whether the two always cost the same: moving every lane by whole sectors changes no count, and
/// moving them by whole elements only rotates the banks, or picks other rows or constants.
static bool costTheSame(const Access &A, const Access &B, ScalarEvolution &SE) {
  if (A.Where != B.Where || A.Size != B.Size || A.Guard != B.Guard || A.Rule != B.Rule)
    return false;
  if (is_contained({Space::Shared, Space::Generic}, A.Where) && A.Size > WordSize &&
      A.What != B.What)
    return false;
  int64_t Period = is_contained({Space::Global, Space::Generic}, A.Where)
                       ? SectorSize
                       : std::max(A.Size, WordSize);
  if (A.Rule == CostRule::PastCache)
    Period = LineSize;
  return areApartBy(Period, A, B, SE) &&
         (!A.Partner || areApartBy(Period, partnerOf(A), partnerOf(B), SE));
}

static std::vector<SmallVector<Access, 2>> groupByCost(ArrayRef<Access> Accesses,
                                                       ScalarEvolution &SE) {
  std::vector<SmallVector<Access, 2>> Groups;
  for (const Access &A : Accesses) {
    auto Recent = MutableArrayRef(Groups).take_back(SharingWindow);
    auto *Same = find_if(Recent, [&](auto &Group) { return costTheSame(A, Group.front(), SE); });
    (Same == Recent.end() ? Groups.emplace_back() : *Same).push_back(A);
  }
  return Groups;
}

/// Each space costs code and tallies. A pointer into one that is left out is still seen, as a
/// stray.
SmallVector<Space, 4> Planner::spacesWithinReach(const Twin &T) {
  SmallVector<Space, 4> Spaces = {Space::Global, Space::Shared};
  if (any_of(T.Clones, [](const Clone &C) {
        return any_of(instructions(*C.F), IsaPred<AllocaInst>) ||
               any_of(C.F->args(), [](const Argument &Arg) { return Arg.hasByValAttr(); });
      }))
    Spaces.push_back(Space::Local);
  if (any_of(T.kernel().getParent()->globals(), [](const GlobalVariable &G) {
        return G.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST;
      }))
    Spaces.push_back(Space::Constant);
  return Spaces;
}

unsigned Planner::addMemorySite(const Access &A) {
  Site Details;
  Details.Where = A.Where;
  Details.What = A.What;
  Details.Size = A.Size;
  Details.Via = A.Via;
  Details.Rule = A.Rule;
  Details.Passes = A.Passes;
  Details.Whole = A.Whole;
  Details.IsCombined = A.Combines == Combining::Always;
  Details.HasFixedAddress =
      A.What == Operation::Atomic && A.Where == Space::Global && hasFixedAddress(A);
  if (A.Variable)
    Details.Variable = variableNameOf(A.Variable->getName());
  return addSite(Site::Memory, Files.locateNear(*A.Inst), Details);
}

/// Adds what follows from the active lanes alone to the values of the site at \p Index.
void Planner::addRequestTerms(unsigned Index, Passage &Requests, TallySet *Tallies) {
  const Site &S = Tab.Sites[Index];
  addPassageTerms(S.FirstValue, Requests, Tallies);
  if (S.Where == Space::Local && !Requests.Quarters)
    Requests.Quarters = addCounter(Tallies);
  for (unsigned Value : {S.FirstValue + Transactions, S.FirstValue + IdealTransactions}) {
    if (S.Where == Space::Constant) {
      Tab.addTerm(Value, Requests.Executions, 1);
    } else if (S.Where == Space::Local && Requests.Quarters) {
      Tab.addTerm(Value, *Requests.Quarters, Tallies ? repeatsOf(S) : -repeatsOf(S));
      if (!Tallies)
        Tab.addTerm(Value, Requests.Executions, 4 * repeatsOf(S));
    } else if (!Tallies && canGlance(S.Rule)) {
      Tab.addTerm(Value, Requests.Executions, int(expectedIdeal(S.Where, S.Size)));
    }
  }
}

/// Makes the counters of a probe, and adds them to the values of its sites.
MemoryProbe Planner::addProbe(TallySet *Tallies, ArrayRef<unsigned> Sites, bool IsSubset) {
  MemoryProbe P = {};
  if (is_contained({Space::Global, Space::Shared}, Tab.Sites[Sites.front()].Where))
    P.Ideal = addCounter(Tallies);
  P.Excess = addCounter(Tallies);
  P.Example = Tab.addExample();
  if (IsSubset)
    P.Subset = addPassage(Tallies);
  for (unsigned Index : Sites) {
    Site &S = Tab.Sites[Index];
    S.Examples.insert(P.Example);
    if (P.Subset)
      addRequestTerms(Index, *P.Subset, Tallies);
    Tab.addTerm(S.FirstValue + Transactions, P.Excess, repeatsOf(S));
    if (P.Ideal)
      for (unsigned Value : {Transactions, IdealTransactions})
        Tab.addTerm(S.FirstValue + Value, *P.Ideal,
                    Tallies || !canGlance(S.Rule) ? repeatsOf(S) : -1);
    if (S.What != Operation::Atomic)
      continue;
    if (!P.Collisions)
      P.Collisions = addCounter(Tallies);
    Tab.addTerm(S.FirstValue + Collisions, *P.Collisions, 1);
  }
  return P;
}

void Planner::planProbe(Segment &S, ArrayRef<Access> Group, Space Where, Instruction *Before) {
  std::vector<unsigned> Sites;
  for (const Access &A : Group)
    Sites.push_back(addMemorySite(inSpace(A, Where)));
  sort(Sites);
  bool IsGeneric = Group.front().Where == Space::Generic;
  bool IsSubset = IsGeneric || Group.front().Guard;

  auto [Known, IsNew] = KnownProbes.try_emplace({S.Tallies, Sites, IsSubset});
  if (IsNew)
    Known->second = addProbe(S.Tallies, Sites, IsSubset);
  MemoryProbe &P = S.Probes.emplace_back(Known->second);
  P.Target = inSpace(Group.front(), Where);
  P.Before = Before;
  P.IsGeneric = IsGeneric;
  if (!IsSubset)
    for (unsigned Index : Sites)
      addRequestTerms(Index, S.Counts, S.Tallies);
}

static bool isPossibleIn(Space Where, Operation What) {
  return Where == Space::Constant ? What == Operation::Load
                                  : Where != Space::Local || What != Operation::Atomic;
}

void Planner::planGeneric(Segment &S, ArrayRef<Access> Group, Instruction *Before) {
  Stray Rest = {Group.front(), {}, 0};
  for (Space Where : GenericSpaces) {
    SmallVector<Access, 2> Possible = filter_to_vector<2>(
        Group, [Where](const Access &A) { return isPossibleIn(Where, A.What); });
    if (Possible.empty())
      continue;
    planProbe(S, Possible, Where, Before);
    Rest.Measured.push_back(Where);
  }
  Rest.Counter = addCounter(S.Tallies);
  S.Strays.push_back(Rest);
  Site Details;
  Details.Reason = "pointer to memory of another block or file";
  for (const Access &A : Group) {
    unsigned Index = addSite(Site::Unmeasured, Files.locateNear(*A.Inst), Details);
    Tab.addTerm(Tab.Sites[Index].FirstValue, Rest.Counter, 1);
  }
}

void Planner::planAccesses(Segment &S, ArrayRef<Access> Accesses, const Cuts &Cut) {
  std::vector<Access> Probed;
  for (Access A : Accesses) {
    if (A.Combines == Combining::IfUniform)
      A.Combines = Optimized && hasUniformAddress(A, FAM) ? Combining::Always : Combining::Never;
    if (A.Combines == Combining::Always && A.Where == Space::Shared)
      A.Rule = CostRule::Plain;
    if (A.Where != Space::Generic)
      A = inSpace(A, A.Where);
    // A local or constant access to one address has its ideal cost.
    if (!A.Guard && is_contained({Space::Local, Space::Constant}, A.Where) &&
        hasUniformAddress(A, FAM))
      addRequestTerms(addMemorySite(A), S.Counts, S.Tallies);
    else
      Probed.push_back(A);
  }
  std::vector<SmallVector<Access, 2>> Groups = groupByCost(Probed, evolution());
  for (auto [Index, Group] : enumerate(Groups)) {
    size_t BatchEnd = alignTo(Index + 1, BatchSize);
    Instruction *Before =
        BatchEnd < Groups.size() ? Cut.after(*Groups[BatchEnd - 1].front().Inst) : S.End;
    if (S.End->comesBefore(Before))
      Before = S.End;
    if (Group.front().Where == Space::Generic)
      planGeneric(S, Group, Before);
    else
      planProbe(S, Group, Group.front().Where, Before);
  }
}
