// The heads of loops. A counter never goes below zero.
#include "inventor.h"

static struct expression *counter(struct inventor *inventor) {
  return variable(inventor, COUNTER + inventor->scope.loops);
}

static struct statement *start_loop(struct inventor *inventor, struct expression *start,
                                    enum expression_kind comparison, uint32_t bound) {
  struct statement *loop = new_statement(inventor->kernel, FOR);
  loop->target = COUNTER + inventor->scope.loops;
  loop->value = start;
  loop->arm_count = loop->test_count = 1;
  loop->tests[0] = compare(inventor, counter(inventor), comparison, bound);
  return loop;
}

static struct statement *advancing(struct inventor *inventor, struct statement *loop,
                                   enum expression_kind kind, struct expression *step) {
  loop->advanced = binary(inventor->kernel, counter(inventor), kind, step);
  return loop;
}

struct statement *new_loop(struct inventor *inventor, struct expression *start, uint32_t bound,
                           struct expression *extra, struct expression *step) {
  struct statement *loop = start_loop(inventor, start, LESS, bound);
  if (extra)
    loop->tests[0].condition->right = binary(inventor->kernel, extra, ADD, loop->tests[0].bound);
  return advancing(inventor, loop, ADD, step);
}

static struct statement *invent_short_loop(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct expression *zero = literal(kernel, 0);
  struct expression *one = literal(kernel, 1);
  uint32_t trips = 1 + up_to(inventor, 5);
  uint32_t threads = volume(kernel->block);
  switch (up_to(inventor, 5)) {
  case 0:
    return new_loop(inventor, invent_choice(inventor, trips + 1), trips, NULL, one);
  case 1:
    return new_loop(inventor, zero, trips / 4, invent_choice(inventor, trips + 1), one);
  case 2:
    return new_loop(inventor, variable(inventor, THREAD), 1 + up_to(inventor, trips * threads),
                    NULL, literal(kernel, threads));
  default:
    return new_loop(inventor, zero, trips + 1, NULL, literal(kernel, ONE_OF(inventor, 1, 1, 1, 2)));
  }
}

// Every thread makes the same trips.
static struct statement *invent_uniform_loop(struct inventor *inventor, uint32_t trips) {
  struct kernel *kernel = inventor->kernel;
  struct expression *start = NULL;
  uint32_t step = ONE_OF(inventor, 1, 1, 1, 2, 3, 8, 32);
  uint32_t first = ONE_OF(inventor, 0, 0, 0, 1, 5);
  uint32_t end = first + trips * step;
  switch (up_to(inventor, 7)) {
  case 0:
    start = constant(inventor, end);
    return advancing(inventor, start_loop(inventor, start, AT_LEAST, step), SUBTRACT,
                     literal(kernel, step));
  case 1: // As in a reduction.
    return advancing(inventor, start_loop(inventor, variable(inventor, WIDTH), AT_LEAST, 1), DIVIDE,
                     literal(kernel, 2));
  case 2: // As in a scan.
    return advancing(inventor, start_loop(inventor, literal(kernel, 1), LESS, 8 * trips), MULTIPLY,
                     literal(kernel, 2));
  case 3:
    return advancing(inventor, start_loop(inventor, literal(kernel, first), UNEQUAL, end), ADD,
                     literal(kernel, step));
  default:
    start = constant(inventor, first);
    return new_loop(inventor, start, end, NULL, constant(inventor, step));
  }
}

// Threads share out a range, as in a grid-stride loop.
static struct statement *invent_strided_loop(struct inventor *inventor, uint32_t trips) {
  static const enum variable ways[][2] = {
      {GLOBAL, GRID_THREADS}, {GLOBAL, GRID_THREADS}, {THREAD, BLOCK_THREADS}, {THREAD_X, WIDTH}};
  const enum variable *way = ways[up_to(inventor, LENGTH(ways) - 1)];
  struct expression *step = variable(inventor, way[1]);
  uint32_t bound = trips * step->most;
  if (one_in(inventor, 2))
    bound -= up_to(inventor, step->most - 1);
  if (one_in(inventor, 3))
    step = constant(inventor, step->most);
  return new_loop(inventor, variable(inventor, way[0]), bound, NULL, step);
}

// Its start or its end depends on the lane, or on an outer loop.
static struct statement *invent_ragged_loop(struct inventor *inventor, uint32_t trips) {
  struct kernel *kernel = inventor->kernel;
  struct expression *one = literal(kernel, 1);
  struct expression *part = variable(inventor, ONE_OF(inventor, THREAD_Y, THREAD_Y, THREAD_X));
  if (part->most > 2 * trips || one_in(inventor, 2))
    part = invent_choice(inventor, trips + 1);
  switch (up_to(inventor, 3)) {
  case 0:
    return new_loop(inventor, part, trips, NULL, literal(kernel, ONE_OF(inventor, 1, 2, 8)));
  case 1:
    return advancing(inventor, start_loop(inventor, part, AT_LEAST, 1), SUBTRACT, one);
  case 2: // Equally many trips, from different starts.
    return new_loop(inventor, part, trips, part, one);
  default:
    return new_loop(inventor, literal(kernel, 0), up_to(inventor, 1), part, one);
  }
}

struct statement *invent_loop_head(struct inventor *inventor, struct scope *inside) {
  struct statement *loop = NULL;
  if (inventor->kind != AFFINE) {
    loop = invent_short_loop(inventor);
    loop->kind = ONE_OF(inventor, FOR, DO);
  } else {
    // Enough for an unrolled body and its remainder, and for an alignment to come round again.
    uint32_t trips = 1 + up_to(inventor, inside->loops || one_in(inventor, 2) ? 9 : 40);
    bool is_uniform = one_in(inventor, 2);
    inside->is_whole_block &= is_uniform;
    if (is_uniform)
      loop = invent_uniform_loop(inventor, trips);
    else if (one_in(inventor, 2))
      loop = invent_strided_loop(inventor, 1 + trips / 3);
    else
      loop = invent_ragged_loop(inventor, trips);
  }
  uint32_t end = loop->tests[0].condition->right->most;
  inside->counter_is_own[inside->loops] = loop->value->kind == VARIABLE &&
                                          loop->value->value == GLOBAL &&
                                          loop->advanced->right->most > loop->value->most;
  inside->counter_most[inside->loops++] = end > loop->value->most ? end - 1 : loop->value->most;
  return loop;
}
