// Makes up kernels. No call has two arguments that draw random numbers, and no operator two such
// operands, so a seed gives the same kernels with every compiler.
#ifndef WARPTALLY_GENERATED_INVENTOR_H
#define WARPTALLY_GENERATED_INVENTOR_H

#include "random.h"
#include "tree.h"

// Where a statement stands.
struct scope {
  unsigned depth, loops;
  uint32_t counter_most[MAX_DEPTH];
  bool in_callee, may_break, may_continue;
  bool is_whole_block;      // All threads of a block come here, and equally often.
  bool is_bound_to_barrier; // A loop around it has one, so no thread may leave by itself.
  // These two are for affine kernels.
  bool counter_is_own[MAX_DEPTH]; // No two threads of the grid ever have the same value.
  const struct access *last_load;
};

struct inventor {
  struct kernel *kernel;
  uint64_t random;
  struct scope scope;
  int statements_left;
  enum kernel_kind kind;
  bool is_last_phase, has_returned;
  unsigned first_callee;  // of this phase
  uint32_t settled_bytes; // of the tile: those that nothing writes in this phase
};

static inline uint32_t random_word(struct inventor *inventor) {
  return next_random(&inventor->random);
}

// From 0 to `most`.
static inline uint32_t up_to(struct inventor *inventor, uint32_t most) {
  return random_word(inventor) % ((uint64_t)most + 1);
}

static inline bool one_in(struct inventor *inventor, uint32_t times) {
  return up_to(inventor, times - 1) == 0;
}

#define ONE_OF(inventor, ...)                                                                      \
  ((const uint32_t[]){__VA_ARGS__}[up_to(inventor, LENGTH(((uint32_t[]){__VA_ARGS__})) - 1)])

// invent_expressions.c
// A literal; in an affine kernel, half of the time an argument.
struct expression *constant(struct inventor *inventor, uint32_t value);
struct expression *variable(struct inventor *inventor, enum variable which);
struct expression *invent_uniform(struct inventor *inventor);
struct expression *invent_position(struct inventor *inventor);
// Below `values`, and of any origin: uniform, a lane's position, or data.
struct expression *invent_choice(struct inventor *inventor, uint32_t values);
struct expression *invent_value(struct inventor *inventor);
struct test invent_test(struct inventor *inventor);
struct test compare(struct inventor *inventor, struct expression *left, enum expression_kind kind,
                    uint32_t bound);

// invent_accesses.c
struct statement *invent_access(struct inventor *inventor);
// Gives the first of `elements` new elements of the buffer, which no other statement writes.
uint32_t reserve(struct kernel *kernel, enum buffer buffer, unsigned width, uint32_t elements);

// invent_affine.c
// Any of `elements`.
struct expression *invent_affine_index(struct inventor *inventor, uint32_t elements);
// An element that only this thread can choose; null if it would not be among `elements`.
struct expression *invent_affine_own_index(struct inventor *inventor, enum buffer buffer,
                                           uint32_t elements);
struct test invent_affine_test(struct inventor *inventor);

// invent_loops.c. A loop has no body yet, and `inside` becomes the scope for one.
struct statement *invent_loop_head(struct inventor *inventor, struct scope *inside);
// Counts from `start` while below `bound` plus `extra`, which may be absent.
struct statement *new_loop(struct inventor *inventor, struct expression *start, uint32_t bound,
                           struct expression *extra, struct expression *step);

// invent_kernel.c. The kernel depends on nothing but its kind, the seed and its number.
void invent_kernel(struct kernel *kernel, enum kernel_kind kind, uint32_t seed, unsigned number);

#endif
