//===- Plan.h - Which probes a twin gets, and what their counters mean ----===//
//
// Code outside loops runs once a warp, so it adds straight to the slot, and only what departs from
// a full, well-behaved warp. Code in a loop adds to tallies, which are flushed where the outermost
// loop is left. Callees add to tallies too, flushed where the kernel ends.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_PLAN_H
#define WARPTALLY_DEVICE_PLAN_H

#include "device/Conditions.h"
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

/// The counters of a stretch of code. With tallies, those of lanes and quarters hold the active
/// ones, and without tallies the inactive ones.
struct Passage {
  unsigned Executions;
  unsigned Lanes;
  /// A quarter of a warp shares a sector of local memory. Set only if the stretch uses that.
  std::optional<unsigned> Quarters;
};

/// Measures one access, and with it those whose cost must be the same.
struct MemoryProbe {
  Access Target; ///< Its space is never generic.
  llvm::Instruction *Before;
  /// Whether the pointer is, so that only the lanes for which it points into that space take part.
  bool IsGeneric;
  /// The ideal cost or, with a glance and no tallies, how far it falls short of expectedIdeal().
  /// For local and constant memory it follows from the passage, and has no counter.
  std::optional<unsigned> Ideal;
  unsigned Excess;
  unsigned Example;
  /// For atomics: the lanes whose address another lane has first.
  std::optional<unsigned> Collisions;
  /// For a generic pointer or a guarded access: counts the lanes that take part.
  std::optional<Passage> Subset;
};

/// Counts the requests in which a generic pointer points into none of the measured spaces.
struct Stray {
  Access Target;
  llvm::SmallVector<Space, 4> Measured;
  unsigned Counter;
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
  std::vector<Stray> Strays;
  /// Set if the segment ends in a branch or a switch.
  std::optional<unsigned> Divergent;
};

struct Plan {
  /// In the order of the twin's clones.
  std::vector<std::vector<Segment>> Segments;
  /// The first set is that of all callees, and has no flush points if there are none.
  std::deque<TallySet> TallySets;
};

/// Whether a glance can settle such a request in global or shared memory.
bool canGlance(CostRule Rule);

/// The ideal cost of a full warp's request for distinct global or shared addresses, if a glance
/// settles that.
unsigned expectedIdeal(Space Where, unsigned Size);

/// Fills \p Tab. The twin gains empty blocks before and after its loops, and instructions that
/// compute addresses.
Plan planProbes(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions,
                bool Optimized, llvm::FunctionAnalysisManager &FAM);

} // namespace warptally

#endif
