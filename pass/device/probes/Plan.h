//===- Plan.h - Which probes a twin gets, and what their counters mean ----===//
//
// Probes add only what departs from a full, well-behaved warp, and what is proved gets none. What
// is counted often goes to *tallies*: registers that are flushed where the outermost loop is left,
// or else the function.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_PLAN_H
#define WARPTALLY_DEVICE_PROBES_PLAN_H

#include "device/Conditions.h"
#include "device/Table.h"
#include "llvm/ADT/MapVector.h"

namespace warptally {

/// The number of a tally among those of its function.
using Tally = unsigned;

/// The first of a run of counters.
struct Place {
  unsigned Counter = 0;
  /// Whether all of a launch's blocks would add the same, so that the first adds it for all.
  bool IsAlike = false;
};

/// How the lanes that pass a point are counted.
struct PassageProbe {
  enum Kinds : uint8_t {
    Direct,
    /// Each lane tallies the passages that it leads, and those that it joins.
    Tallied,
    /// Each lane takes part in the first so many passages, and tallies only those.
    Trips,
    /// Counts only how it differs from the passage of its block's first segment.
    Relative,
  } Kind;
  Place At;
  Tally Led = 0, Joined = 0;
};

/// What, if it holds when the twin runs, makes a request cost just what is expected.
struct Shortcut {
  bool NeedsFullWarp = false;
  /// That the block's width is a multiple of 32.
  bool NeedsWholeRows = false;
  /// That consecutive elements of global memory lie in their sectors as the meter expects.
  bool NeedsAlignment = false;
  /// That one of the function's trials has found no conflict.
  bool NeedsTrial = false;
  unsigned Trial = 0;
  /// A width of the block that will do too, since each row then goes on where the last ended.
  unsigned SeamlessWidth = 0;

  bool isUnconditional() const { return !NeedsFullWarp && !NeedsWholeRows && !NeedsTrial; }
  bool operator<(const Shortcut &Other) const { return fields() < Other.fields(); }
  std::tuple<bool, bool, bool, bool, unsigned, unsigned> fields() const {
    return {NeedsFullWarp, NeedsWholeRows, NeedsAlignment, NeedsTrial, Trial, SeamlessWidth};
  }
};

/// The counters and example that a probe feeds. Those of a guard's lanes come last.
struct Meter {
  unsigned Expected;
  /// How far into a sector consecutive elements are expected to begin. If at all, they take one
  /// more.
  unsigned Misalignment = 0;
  unsigned Counter = 0, GuardCounter = 0, Example = 0;
};

/// Measures one access, and with it those whose cost must be the same.
struct MemoryProbe {
  Access Target;
  unsigned MeterIndex;
  std::optional<Shortcut> Unless;
  bool IsAlike = false;
  /// Set if its costs are tallied, or remembered.
  std::optional<Tally> Costs = std::nullopt;
  /// Whether it is measured only for the first full warp in its outermost loop, and for warps that
  /// are not full. The others are tallied in FullWarps, with that first one.
  bool IsRemembered = false;
  Tally FullWarps = 0;
  llvm::Instruction *Before = nullptr;
};

/// Measures all the requests of a loop, after it, from the address of the first.
struct Sweep {
  MemoryProbe Probe;
  Tally Trips;
  /// Modulo a sector.
  llvm::Value *Step;
  /// Whether all lanes are sure to have made as many.
  bool HasEvenTrips;
};

struct DecisionProbe {
  /// Outside loops: counts the lanes that go to the successor Away, as wt_fork_counters.
  std::optional<Place> Fork;
  unsigned Away = 0;
  /// For a switch outside loops.
  std::optional<unsigned> Counter;
  /// In loops: how often it diverged, or else whether this lane last went Away, out of the loop.
  std::optional<Tally> Divergent, HasLeft;
  /// In a callee: the bit of the thread's array that says that it diverged.
  std::optional<unsigned> Bit;
  /// The number of the split that records a warp which diverged.
  std::optional<unsigned> Split;
};

/// Has the first block record a request, whatever it costs.
struct OrdinaryOffer {
  Access Target;
  llvm::Instruction *Before;
  /// If set, it lies ahead of this block's loop, and is of the first trip.
  const llvm::BasicBlock *Header = nullptr;
  /// Whether it lies in a loop.
  bool IsRepeated = false;
  unsigned Example = 0;
};

/// Part of a basic block in which the active lanes can't change.
struct Segment {
  llvm::Instruction *Start = nullptr;
  /// Where the segment's own counts go.
  llvm::Instruction *End = nullptr;
  bool BeginsBlock = false;
  /// Whether other lanes may be together there.
  bool EndsLate = false;
  /// How many loops lie around it, and the flush of the outermost, or else of the function.
  unsigned Depth = 0, FlushIndex = 0;
  /// Only the first segment of a cohort can have one.
  std::optional<PassageProbe> Passage;
  /// Those that each lane adds 1 to.
  std::vector<Tally> Trips;
  std::vector<MemoryProbe> Probes;
  /// For its remembered probes.
  std::optional<Tally> FullWarps;
  std::optional<DecisionProbe> Decision;
};

/// What is worked out from the lanes' trips where a loop is left.
struct Closing {
  struct Exit {
    Tally Trips, HasLeft, Divergent;
    std::optional<unsigned> Split;
  };
  /// If set, the lanes that passed here are to meet first.
  llvm::Instruction *Entry = nullptr;
  std::vector<Sweep> Sweeps;
  std::vector<Exit> Exits;
};

/// The tallies of an outermost loop, or of what lies outside loops.
struct Flush {
  std::vector<llvm::Instruction *> Before;
  std::vector<PassageProbe> Passages;
  /// Each with the first of its wt_divergence_counters.
  std::vector<std::pair<Tally, Place>> Decisions;
  std::vector<MemoryProbe> Costs;
};

struct FunctionPlan {
  std::vector<Segment> Segments;
  /// By the instruction that they go ahead of.
  llvm::MapVector<llvm::Instruction *, Closing> Closings;
  /// The first is the function's own.
  std::vector<Flush> Flushes;
  /// For each tally, where it starts from zero; null for the function's entry.
  std::vector<llvm::Instruction *> Tallies;
  /// Shared accesses whose pattern is tried for conflicts ahead of their loop.
  std::vector<std::pair<Access, llvm::Instruction *>> Trials;
  std::vector<OrdinaryOffer> Offers;
  /// For offers that are repeated, a bit for each point at which the lane has made them.
  std::optional<Tally> HasOffered;

  Tally addTally(llvm::Instruction *Start = nullptr) {
    Tallies.push_back(Start);
    return Tallies.size() - 1;
  }
};

struct Plan {
  /// In the order of the twin's clones.
  std::vector<FunctionPlan> Functions;
  std::vector<Meter> Meters;
  /// The callees' bits, and the counter of the warps that set the first.
  unsigned Bits = 0, FirstBitCounter = 0;
  /// Whether the long probes may stay calls.
  bool MayCall = true;
  TableIndex Index;
};

/// Whether groups of lanes can pair up for \p A.
inline bool mayPair(const Access &A) {
  return A.What == Operation::Load && A.Rule == CostRule::Plain;
}

/// Fills \p Tab. The twin gains empty blocks before and after its loops, and instructions that
/// compute addresses. If its kernel has the attribute "warptally-probe-all", nothing is proved.
Plan planProbes(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions,
                bool Optimized, llvm::FunctionAnalysisManager &FAM);

} // namespace warptally

#endif
