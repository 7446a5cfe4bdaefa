//===- PlanWarps.cpp - Where a twin records a warp to be shown ------------===//

#include "device/facts/Replay.h"
#include "device/probes/Planner.h"

using namespace llvm;
using namespace warptally;

/// Each offer of an ordinary request may have a point of its own, with a bit of one tally.
static constexpr size_t MostOrdinary = WT_OFFER_POINTS;

/// Before any planning, which adds instructions.
void Planner::findWays() {
  for (const BasicBlock &Block : *Now->C.F)
    if (isDecision(*Block.getTerminator()) && (!Now->Known || Now->Known->Lanes.mayDiverge(Block)))
      Now->Ways[&Block] = waysOf(*Block.getTerminator(), Now->C, Now->Cycles, Files);
}

void Planner::planSplit(const Instruction &Decision, unsigned SiteIndex, DecisionProbe &Probe) {
  WayList &Ways = Now->Ways.find(Decision.getParent())->second;
  bool IsSwitch = isa<SwitchInst>(Decision);
  // Probes see the lanes that go Away, and record those as the second side.
  if (!IsSwitch && Probe.Away == 0)
    std::swap(Ways[0], Ways[1]);
  Probe.Split = Tab.addSplit(SiteIndex, Ways, IsSwitch);
}

/// The outermost loop whose first trip makes \p A's request with all the lanes that enter it, at
/// addresses that are known by then. Null if there is none.
const Loop *Planner::loopBegunBy(const Segment &S, const Access &A) const {
  const Facts *Known = Now->Known.get();
  const Loop *Found = nullptr;
  const Instruction *Point = S.Start;
  for (const Loop *L = Known ? Known->Loops.getLoopFor(Point->getParent()) : nullptr;
       L && Known->Lanes.cohortAt(*Point) == Known->Lanes.cohortAt(L->getHeader()->front()) &&
       Known->Lanes.endsWhole(*L->getLoopPreheader()) &&
       canReplayFirstTrip(A.Pointer, *L, Known->Loops);
       L = L->getParentLoop()) {
    Found = L;
    Point = L->getLoopPreheader()->getTerminator();
  }
  return Found;
}

/// The first copy of a site in each loop offers, so that both an unrolled loop and its remainder
/// do.
void Planner::planOrdinary(const Segment &S, const Access &A, unsigned SiteIndex, const Cuts &Cut) {
  std::vector<OrdinaryOffer> &Offers = own().Offers;
  Site &Own = Tab.Sites[SiteIndex];
  const Cycle *Around = Now->Cycles.getCycle(S.Start->getParent());
  // A callee may be passed many times, and with an open stack a twin must not spill.
  if (!Now->C.isKernel() || T.HasOpenStack || Offers.size() == MostOrdinary ||
      !Own.Loc.userFrame() || A.Where == Space::Generic || S.EndsLate ||
      Now->Offered.contains({SiteIndex, Around}))
    return;
  OrdinaryOffer Offer = {A, S.End};
  if (const Loop *L = loopBegunBy(S, A)) {
    Offer.Before = L->getLoopPreheader()->getTerminator();
    Offer.Header = L->getHeader();
  } else if (Around && Around->getNumBlocks() == 1 && S.Probes.empty()) {
    return; // A branch would keep ptxas from overlapping this loop's trips.
  }
  unsigned Depth = Now->Cycles.getCycleDepth(Offer.Before->getParent());
  if (Depth > 1)
    return; // Even the test for the first block would show there.
  Offer.IsRepeated = Depth;
  if (Offer.IsRepeated && !own().HasOffered)
    own().HasOffered = own().addTally();
  if (!Own.Ordinary)
    Own.Ordinary = Tab.addExamples(1);
  Offer.Example = *Own.Ordinary;
  Offers.push_back(Offer);
  Now->Offered.insert({SiteIndex, Around});

  auto Waiting = make_filter_range(
      Offers, [&](const OrdinaryOffer &Each) { return !Each.Header && Each.Before == S.End; });
  if (Instruction *Sooner = Cut.after(*A.Inst);
      range_size(Waiting) == BatchSize && Sooner->comesBefore(S.End))
    for (OrdinaryOffer &Each : Waiting)
      Each.Before = Sooner;
}
