//===- Plan.h - Which probes a twin gets, and what their counters mean ----===//
//
// Code outside loops runs once a warp, so it adds straight to the slot, and only what departs from
// a full, well-behaved warp. Code in a loop adds to tallies, which are flushed where the outermost
// loop is left. Callees add to tallies too, flushed where the kernel ends.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_PLAN_H
#define WARPTALLY_DEVICE_PLAN_H

#include "device/Table.h"
#include <deque>

namespace warptally {

/// Tallies that are flushed together.
struct TallySet {
  struct Tally {
    unsigned Counter;
    /// A further counter, of the warps whose tally was not zero.
    std::optional<unsigned> WarpCounter;
  };
  std::vector<Tally> Tallies;
  std::vector<llvm::Instruction *> FlushBefore;
};

/// The two counters of a stretch of code. With tallies the second holds the active lanes, and
/// without them the inactive ones.
struct Passage {
  unsigned Executions;
  unsigned Lanes;
};

/// Measures one access, and with it those whose cost must be the same.
struct MemoryProbe {
  Access Target; ///< Its space is never generic.
  llvm::Instruction *Before;
  /// With tallies the ideal cost; without them, how far that falls short of expectedIdeal().
  unsigned Ideal;
  unsigned Excess;
  unsigned Example;
  /// For a generic pointer: counts the lanes for which it points into the target's space.
  std::optional<Passage> Subset;
};

/// Part of a basic block in which the active lanes can't change.
struct Segment {
  llvm::Instruction *Start;
  /// Where the segment's own counts go.
  llvm::Instruction *End;
  /// Null outside loops.
  TallySet *Tallies;
  Passage Counts;
  std::vector<MemoryProbe> Probes;
  /// Generic pointers, each with the counter of requests that are neither global nor shared.
  std::vector<std::pair<llvm::Value *, unsigned>> Strays;
  /// Set if the segment ends in a branch or a switch.
  std::optional<unsigned> Divergent;
};

struct Plan {
  /// In the order of the twin's clones.
  std::vector<std::vector<Segment>> Segments;
  /// The first set is that of all callees, and has no flush points if there are none.
  std::deque<TallySet> TallySets;
};

/// The ideal cost of a full warp's request for distinct addresses.
unsigned expectedIdeal(const Access &A);

/// Fills \p Tab. The twin gains empty blocks before and after its loops, and nothing else.
Plan planProbes(Twin &T, Table &Tab, Sources &Files, bool Optimized,
                llvm::FunctionAnalysisManager &FAM);

} // namespace warptally

#endif
