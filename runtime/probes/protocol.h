// What the pass and the probes agree on. Both are built into the plugin, so it may change freely.
#ifndef WARPTALLY_PROBES_PROTOCOL_H
#define WARPTALLY_PROBES_PROTOCOL_H

// A probe is given the first of a run of counters. They hold departures from a full, well-behaved
// warp wherever they can, so that such a warp adds nothing.
enum wt_passage_counter { WT_PASSAGES, WT_IDLE_LANES, WT_PASSAGE_COUNTERS };
// The lanes that leave at a branch have a passage, and then this.
enum wt_fork_counter { WT_FORK_DIVERGENT = WT_PASSAGE_COUNTERS, WT_FORK_COUNTERS };
enum wt_divergence_counter { WT_DIVERGENT, WT_DIVERGENT_WARPS, WT_DIVERGENCE_COUNTERS };
// The first two are how far the ideal cost and the excess lie above what is expected, or below it.
enum wt_cost_counter { WT_UNEXPECTED, WT_EXCESS, WT_COLLISIONS, WT_COST_COUNTERS };

// A generic pointer is expected to be global. It has these counters for each space, in the order
// of wt_space. The passage of global memory is that of the lanes that point elsewhere, as a fork.
enum wt_space { WT_GLOBAL, WT_SHARED, WT_LOCAL, WT_CONSTANT, WT_SPACES };
enum {
  WT_SPACE_PASSAGE = WT_COST_COUNTERS,
  WT_SPACE_COUNTERS = WT_SPACE_PASSAGE + WT_FORK_COUNTERS,
  WT_STRAY_PASSAGE = WT_SPACES * WT_SPACE_COUNTERS, // For lanes that point into none of them.
  WT_GENERIC_COUNTERS = WT_STRAY_PASSAGE + WT_PASSAGE_COUNTERS,
};

// A tally of costs holds a signed field for each wt_cost_counter, above a bit that is set once the
// lane has offered an example.
enum { WT_TALLY_HAS_OFFERED = 1, WT_TALLY_SHIFT = 2, WT_TALLY_FIELD_BITS = 10 };

// One word describes an access: a flag, its expected cost as a tally has it, its bytes a lane,
// and the number of its example. A generic pointer has one example for each space.
enum {
  WT_ACCESS_MAY_PAIR = 1,
  WT_ACCESS_FIELD = 31,
  WT_ACCESS_IDEAL_SHIFT = WT_TALLY_SHIFT,
  WT_ACCESS_SIZE_SHIFT = 7,
  WT_ACCESS_IS_MISALIGNED = 1 << (WT_TALLY_SHIFT + WT_TALLY_FIELD_BITS), // An excess of 1.
  WT_ACCESS_EXAMPLE_SHIFT = 13,
};

// One word describes the offer of an ordinary request: the number of its example times this, plus
// that of the point in the kernel at which it is made.
enum { WT_OFFER_POINTS = 32 };

#endif
