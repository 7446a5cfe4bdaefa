//===- Tallies.cpp - Which costs are summed in registers ------------------===//

#include "device/probes/Tallies.h"

using namespace llvm;
using namespace warptally;

/// Tallies take registers. Each level of loops may have this many more in its outermost loop.
static constexpr size_t CostsForEachDepth = 8;
/// Outside loops, a tally must spare this many probes their own additions.
static constexpr size_t FewestSharers = 3;

namespace {

struct Sharers {
  SmallVector<MemoryProbe *> Probes;
  unsigned FlushIndex = 0, Depth = 0;
  /// Those that have no shortcut.
  unsigned Busy = 0;
};

} // namespace

static SmallVector<Sharers> findSharers(FunctionPlan &Own, ArrayRef<Meter> Meters) {
  MapVector<std::tuple<unsigned, unsigned, unsigned>, Sharers> Found;
  for (Segment &S : Own.Segments) {
    for (MemoryProbe &Probe : S.Probes) {
      if (Probe.IsRemembered || (Probe.Unless && Probe.Unless->isUnconditional()))
        continue;
      Sharers &Set = Found[{S.FlushIndex, Meters[Probe.MeterIndex].Counter, Probe.IsAlike}];
      Set.Probes.push_back(&Probe);
      Set.FlushIndex = S.FlushIndex;
      Set.Depth = std::max(Set.Depth, S.Depth);
      Set.Busy += !Probe.Unless && (S.Depth || !Probe.IsAlike);
    }
  }
  return to_vector(make_second_range(Found));
}

void warptally::tallyCosts(FunctionPlan &Own, ArrayRef<Meter> Meters) {
  SmallVector<Sharers> Sets = findSharers(Own, Meters);
  // The deepest and busiest come first, and otherwise the earliest.
  sort(Sets, [](const Sharers &First, const Sharers &Second) {
    return std::tie(First.Depth, First.Busy, Second.Probes.front()->MeterIndex) >
           std::tie(Second.Depth, Second.Busy, First.Probes.front()->MeterIndex);
  });
  std::vector<size_t> Given(Own.Flushes.size());
  for (const Sharers &Set : Sets) {
    if (Set.Busy < (Set.Depth ? 1 : FewestSharers) ||
        Given[Set.FlushIndex] >= CostsForEachDepth * std::max(Set.Depth, 1U))
      continue;
    ++Given[Set.FlushIndex];
    Tally Costs = Own.addTally();
    for (MemoryProbe *Probe : Set.Probes)
      Probe->Costs = Costs;
    Own.Flushes[Set.FlushIndex].Costs.push_back(*Set.Probes.front());
  }
}
