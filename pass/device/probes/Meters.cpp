//===- Meters.cpp - Memory's sites, and their values from counters --------===//

#include "device/Uniformity.h"
#include "device/probes/Planner.h"
#include "support/Names.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace warptally;

static_assert(int(Space::Shared) == WT_SHARED && int(Space::Local) == WT_LOCAL &&
              int(Space::Constant) == WT_CONSTANT && int(Space::Generic) == WT_SPACES);

/// Each word of a local element lies in a row of its own, and all rows cost the same, as do all
/// passes of an atomic. So probes count one of them.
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

/// A pointer into a space that is left out is still seen, as a stray.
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

Access Planner::asCarriedOut(Access A) {
  if (A.Combines == Combining::IfUniform)
    A.Combines = Optimized && hasUniformAddress(A, FAM) ? Combining::Always : Combining::Never;
  if (A.Combines == Combining::Always && A.Where == Space::Shared)
    A.Rule = CostRule::Plain;
  return A.Where == Space::Generic ? A : inSpace(A, A.Where);
}

static Site detailsOf(const Access &A) {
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
  return Details;
}

static bool isPossibleIn(Space Where, Operation What) {
  return Where == Space::Constant ? What == Operation::Load
                                  : Where != Space::Local || What != Operation::Atomic;
}

Planner::SiteSet Planner::addSitesOf(const Access &A) {
  Location Loc = Files.locateNear(*A.Inst);
  SiteSet Sites = {};
  if (A.Where != Space::Generic) {
    Sites[int(A.Where)] = addSite(Site::Memory, Loc, detailsOf(A));
    return Sites;
  }
  for (Space Where : GenericSpaces)
    if (isPossibleIn(Where, A.What))
      Sites[int(Where)] = addSite(Site::Memory, Loc, detailsOf(inSpace(A, Where)));
  Site Details;
  Details.Reason = "pointer to memory of another block or file";
  Sites.back() = addSite(Site::Unmeasured, Loc, Details);
  return Sites;
}

/// Adds what follows from the active lanes alone to the values of a site.
void Planner::addRequestTerms(unsigned SiteIndex, const Passage &Requests, unsigned Expected) {
  const Site &S = Tab.Sites[SiteIndex];
  addPassageTerms(S.FirstValue, Requests);
  for (unsigned Value : {Transactions, IdealTransactions})
    Tab.addTerms(S.FirstValue + Value, Requests.Executions, int(Expected) * repeatsOf(S));
}

/// Adds all but what follows from the passage of the access's segment.
void Planner::addMeterTerms(const Meter &M, const MeterUse &Use, const SiteSet &Sites) {
  for (unsigned Where = 0; Where < WT_SPACES; ++Where) {
    unsigned First = M.Counter + (Use.IsGeneric ? Where * WT_SPACE_COUNTERS : 0);
    bool IsElsewhere = Use.IsGeneric && Where != WT_GLOBAL;
    std::optional<unsigned> Index = Sites[Where];
    if (std::optional<unsigned> Stray = Sites.back(); !Index && Stray)
      Tab.addTerms(Tab.Sites[*Stray].FirstValue, {{First + WT_SPACE_PASSAGE + WT_PASSAGES, 1}});
    if (!Index)
      continue;
    if (IsElsewhere)
      addRequestTerms(*Index, Passage::countedAt(First + WT_SPACE_PASSAGE), 0);
    else if (Use.IsGeneric)
      addRequestTerms(*Index, Passage().afterFork(First + WT_SPACE_PASSAGE), M.Expected);
    if (Use.IsGuarded && !IsElsewhere)
      addRequestTerms(*Index, Passage::countedAt(M.GuardCounter), M.Expected);
    if (!Use.HasCosts)
      continue;
    Site &S = Tab.Sites[*Index];
    S.Examples.insert(M.Example + (Use.IsGeneric ? Where : 0));
    Tab.addTerms(S.FirstValue + Transactions, {{First + WT_EXCESS, repeatsOf(S)}});
    for (unsigned Value : {Transactions, IdealTransactions})
      Tab.addTerms(S.FirstValue + Value, {{First + WT_UNEXPECTED, repeatsOf(S)}});
    if (S.What == Operation::Atomic)
      Tab.addTerms(S.FirstValue + Collisions, {{First + WT_COLLISIONS, 1}});
  }
  if (std::optional<unsigned> Stray = Sites.back())
    Tab.addTerms(Tab.Sites[*Stray].FirstValue, {{M.Counter + WT_STRAY_PASSAGE + WT_PASSAGES, 1}});
}

/// Meters that feed the same sites alike, as those of an unrolled loop do, become one.
void Planner::addMeterCounters() {
  std::map<std::tuple<std::vector<SiteSet>, unsigned, unsigned, bool, bool>, Meter> Made;
  for (auto [M, Use] : zip_equal(Result.Meters, MeterUses)) {
    sort(Use.Members);
    auto [Entry, IsNew] =
        Made.try_emplace({Use.Members, M.Expected, M.Misalignment, Use.IsGuarded, Use.HasCosts});
    if (!IsNew) {
      M = Entry->second;
      continue;
    }
    if (Use.HasCosts) {
      M.Counter = Tab.addCounters(Use.IsGeneric ? int(WT_GENERIC_COUNTERS) : int(WT_COST_COUNTERS));
      M.Example = Tab.addExamples(Use.IsGeneric ? WT_SPACES : 1);
    }
    if (Use.IsGuarded)
      M.GuardCounter = Tab.addCounters(WT_PASSAGE_COUNTERS);
    Entry->second = M;
    for (const SiteSet &Sites : Use.Members)
      addMeterTerms(M, Use, Sites);
  }
}
