// What the pass says a kernel does, for advice. docs/profile-format.md says what the fields mean.
#ifndef WARPTALLY_PROFILE_ANATOMY_H
#define WARPTALLY_PROFILE_ANATOMY_H

#include "profile/profile.h"

#define NO_INDEX UINT32_MAX

enum step_kind {
  STEP_PLAIN, // Also one of a later version.
  STEP_MEMORY,
  STEP_BRANCH,
  STEP_BARRIER,
  STEP_SHUFFLE,
  STEP_CALL,
  STEP_DIVISION,
  STEP_MATH,
  STEP_PROMOTION,
  STEP_KINDS,
};

enum amount {
  AMOUNT_COUNT,
  AMOUNT_INSTRUCTIONS,
  AMOUNT_INTEGERS,
  AMOUNT_DOUBLES,
  AMOUNT_SPECIALS,
  AMOUNT_REPEATS,
  AMOUNT_ROUNDS,
  AMOUNT_LEAST_ROUNDS,
  AMOUNTS,
};

enum trait {
  // Of steps.
  TRAIT_BY_THREAD,
  TRAIT_BY_BLOCK,
  TRAIT_TWO_SIDED,
  TRAIT_AHEAD,
  TRAIT_OVERWRITTEN,
  TRAIT_INDEXED_BY_DATA,
  TRAIT_INDEXED_BY_COUNTER,
  TRAIT_LENT,

  TRAIT_BY_CONSTANT,
  TRAIT_SAME_IN_LOOP,
  TRAIT_SAME_IN_BLOCK,
  TRAIT_PROMOTED,
  TRAIT_NOINLINE,
  TRAIT_INDIRECT,
  // Of loops.
  TRAIT_LIBRARY,
  TRAIT_SETTLED,
  TRAIT_CHAINED,
  TRAIT_ENDS_ON_DATA,

  TRAIT_OWN_BOUNDS,
  TRAIT_FIXED_TRIPS,
  TRAIT_GRID_STRIDE,
  TRAIT_BLOCK_STRIDE,
  TRAIT_TAKES_BLOCKS,
  TRAITS,
};

#define HAS_TRAIT(item, name) (((item)->traits >> TRAIT_##name & 1) != 0)

// So much for each execution of a block.
struct term {
  uint32_t block;
  double factor;
};

// A frame with no file is no line. An index may be NO_INDEX.
struct step {
  enum step_kind kind;
  uint32_t traits;
  struct frame shown;
  struct frame inner;
  uint32_t loop;
  uint32_t caller; // Always an earlier step.
  uint32_t held_by;
  const char *name; // Never null.
  uint64_t array_bytes;
  LIST(uint32_t) sites;
  LIST(uint32_t) waits_for;
  LIST(struct term) terms[AMOUNTS];
};

struct loop {
  uint32_t traits;
  struct frame shown;
  uint32_t parent; // Always an earlier loop.
  uint32_t header; // These two are blocks.
  uint32_t entry;
  uint64_t copies; // At least one.
  uint64_t stride; // Zero if it is no constant.
};

struct anatomy {
  struct frame start;
  LIST(struct loop) loops;
  LIST(struct step) steps;
};

#endif
