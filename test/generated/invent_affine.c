// Addresses and conditions that are sums of positions and counters, each times a constant or an
// argument. The pass works out the counts of these without probes.
#include "inventor.h"

static struct expression *plus(struct inventor *inventor, struct expression *sum,
                               struct expression *term) {
  return sum ? binary(inventor->kernel, sum, ADD, term) : term;
}

// It falls from its highest value to zero as `place` rises.
static struct expression *backwards(struct inventor *inventor, struct expression *place,
                                    uint32_t stride) {
  struct kernel *kernel = inventor->kernel;
  struct expression *top = constant(inventor, place->most * stride);
  if (one_in(inventor, 2))
    return binary(kernel, top, SUBTRACT, with(kernel, place, MULTIPLY, stride));
  struct expression *negative =
      new_expression(kernel, (struct expression){.kind = ARGUMENT, .value = -stride});
  return binary(kernel, top, ADD, binary(kernel, place, MULTIPLY, negative));
}

static struct expression *times(struct inventor *inventor, struct expression *place,
                                uint32_t stride) {
  if (one_in(inventor, 8))
    return backwards(inventor, place, stride);
  if (stride == 1 && !one_in(inventor, 6))
    return place;
  return binary(inventor->kernel, place, MULTIPLY, constant(inventor, stride));
}

// At least `least`: just that, a little more, or rounded up as allocators do.
static uint32_t invent_pitch(struct inventor *inventor, uint32_t least) {
  uint32_t unit = ONE_OF(inventor, 1, 8, 32, 32, 128);
  return (least + unit - 1) / unit * unit + ONE_OF(inventor, 0, 0, 0, 1, 4);
}

static struct expression *invent_lane_term(struct inventor *inventor) {
  if (one_in(inventor, 8)) // Nearly affine, which must not pass for it.
    return invent_position(inventor);
  if (one_in(inventor, 12))
    return invent_choice(inventor, ONE_OF(inventor, 2, 40, 1000));
  struct expression *place =
      variable(inventor, ONE_OF(inventor, THREAD_X, THREAD_X, COLUMN, COLUMN, THREAD, GLOBAL));
  return times(inventor, place, ONE_OF(inventor, 1, 1, 1, 1, 1, 1, 0, 2, 3, 4, 8, 17, 32, 33, 100));
}

static struct expression *invent_row_term(struct inventor *inventor) {
  struct expression *row =
      variable(inventor, ONE_OF(inventor, THREAD_Y, THREAD_Y, ROW, ROW, THREAD_Z, BLOCK, SMALL));
  return times(inventor, row,
               one_in(inventor, 5) ? 1 : invent_pitch(inventor, inventor->kernel->block.x));
}

static struct expression *invent_trip_term(struct inventor *inventor, unsigned loop) {
  struct expression *counter = variable(inventor, COUNTER + loop);
  if (one_in(inventor, 6)) // The step may differ between lanes.
    return binary(inventor->kernel, counter, MULTIPLY,
                  variable(inventor, ONE_OF(inventor, WIDTH, BLOCK_THREADS, THREAD_X, THREAD_Y)));
  return times(inventor, counter, one_in(inventor, 2) ? 1 : invent_pitch(inventor, 1));
}

struct expression *invent_affine_index(struct inventor *inventor, uint32_t elements) {
  struct expression *terms[MAX_DEPTH + 3];
  unsigned count = 0;
  if (!one_in(inventor, 5))
    terms[count++] = invent_lane_term(inventor);
  for (unsigned loop = inventor->scope.loops; loop--;)
    if (!one_in(inventor, 4))
      terms[count++] = invent_trip_term(inventor, loop);
  if (one_in(inventor, 2))
    terms[count++] = invent_row_term(inventor);
  if (!count || one_in(inventor, 2))
    terms[count++] = constant(inventor, ONE_OF(inventor, 0, 1, 2, 7, 8, 31, 32));

  bool may_wrap = one_in(inventor, 10);
  struct expression *sum = NULL;
  for (unsigned i = 0; i < count; i++)
    if (may_wrap || (sum ? sum->most : 0) + terms[i]->most < elements)
      sum = plus(inventor, sum, terms[i]);
  uint32_t period = may_wrap ? ONE_OF(inventor, 32, 100, 256) : elements;
  return with(inventor->kernel, sum ? sum : terms[0], REMAINDER,
              period < elements ? period : elements);
}

// Tells apart all pairs of the two.
static struct expression *row_by_row(struct inventor *inventor, struct expression *row,
                                     struct expression *column) {
  if (!row->most || column->most > INT32_MAX / 256 / row->most)
    return row->most ? NULL : column;
  return plus(inventor, times(inventor, row, invent_pitch(inventor, column->most + 1)), column);
}

// Different for each thread that sees the buffer.
static struct expression *invent_owner(struct inventor *inventor, enum buffer buffer) {
  const struct kernel *kernel = inventor->kernel;
  bool is_shared = buffer == TILE;
  for (unsigned loop = 0; loop < inventor->scope.loops; loop++)
    if (inventor->scope.counter_is_own[loop] && !one_in(inventor, 4))
      return variable(inventor, COUNTER + loop);
  if (kernel->block.z > 1 || (!is_shared && kernel->grid.z > 1) || one_in(inventor, 3))
    return variable(inventor, is_shared ? THREAD : GLOBAL);
  struct expression *column = variable(inventor, is_shared ? THREAD_X : COLUMN);
  struct expression *row = variable(inventor, is_shared ? THREAD_Y : ROW);
  bool is_transposed = one_in(inventor, 5);
  return row_by_row(inventor, is_transposed ? column : row, is_transposed ? row : column);
}

struct expression *invent_affine_own_index(struct inventor *inventor, enum buffer buffer,
                                           uint32_t elements) {
  struct expression *index = invent_owner(inventor, buffer);
  index = times(inventor, index, ONE_OF(inventor, 1, 1, 1, 1, 2, 3, 32));
  if (index->most >= elements)
    return NULL;
  for (unsigned loop = inventor->scope.loops; loop--;) {
    struct expression *counter = variable(inventor, COUNTER + loop);
    struct expression *wider = one_in(inventor, 4) ? row_by_row(inventor, index, counter)
                                                   : row_by_row(inventor, counter, index);
    if (wider && wider->most < elements)
      index = wider;
  }
  return index;
}

static struct expression *invent_subject(struct inventor *inventor) {
  struct expression *place = variable(
      inventor, ONE_OF(inventor, THREAD_X, COLUMN, THREAD, GLOBAL, THREAD_Y, ROW, THREAD_Z));
  switch (up_to(inventor, 7)) {
  case 0: // The same in the whole launch.
    return new_expression(inventor->kernel,
                          (struct expression){.kind = ARGUMENT, .value = 2, .most = 4});
  case 1:
    return invent_uniform(inventor);
  case 2:
    return with(inventor->kernel, invent_uniform(inventor), REMAINDER, ONE_OF(inventor, 2, 3));
  case 3: // The same in a warp, in blocks of the right shape.
    return with(inventor->kernel, place, DIVIDE, ONE_OF(inventor, 16, 32, 32, 64));
  case 4:
    return plus(inventor, place, invent_uniform(inventor));
  default:
    return place;
  }
}

struct test invent_affine_test(struct inventor *inventor) {
  struct expression *subject = invent_subject(inventor);
  enum expression_kind kind =
      ONE_OF(inventor, LESS, LESS, LESS, AT_LEAST, AT_LEAST, EQUAL, UNEQUAL);
  if (inventor->scope.loops && one_in(inventor, 4))
    return (struct test){.condition =
                             binary(inventor->kernel, subject, kind, invent_uniform(inventor))};
  // Often no lane is cut off, or only whole warps are.
  uint32_t bound = one_in(inventor, 4) ? subject->most + 1 : up_to(inventor, subject->most);
  return compare(inventor, subject, kind,
                 bound > WARP && one_in(inventor, 2) ? bound & -WARP : bound);
}
