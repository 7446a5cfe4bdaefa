// Positions, values and conditions.
#include "inventor.h"

static uint32_t most_of_variable(const struct inventor *inventor, enum variable which) {
  const struct kernel *kernel = inventor->kernel;
  switch (which) {
  case THREAD_X:
    return kernel->block.x - 1;
  case THREAD_Y:
    return kernel->block.y - 1;
  case THREAD_Z:
    return kernel->block.z - 1;
  case BLOCK:
    return volume(kernel->grid) - 1;
  case THREAD:
    return volume(kernel->block) - 1;
  case GLOBAL:
    return volume(kernel->grid) * volume(kernel->block) - 1;
  case COLUMN:
    return kernel->grid.x * kernel->block.x - 1;
  case ROW:
    return kernel->grid.y * kernel->block.y - 1;
  case WIDTH:
    return kernel->block.x;
  case BLOCK_THREADS:
    return volume(kernel->block);
  case GRID_THREADS:
    return volume(kernel->grid) * volume(kernel->block);
  case DATA_A:
  case DATA_B:
    return UINT32_MAX;
  case SMALL:
    return SMALL_VALUES - 1;
  default:
    return inventor->scope.counter_most[which - COUNTER];
  }
}

struct expression *variable(struct inventor *inventor, enum variable which) {
  struct expression contents = {
      .kind = VARIABLE, .value = which, .most = most_of_variable(inventor, which)};
  return new_expression(inventor->kernel, contents);
}

struct expression *constant(struct inventor *inventor, uint32_t value) {
  struct expression *made = literal(inventor->kernel, value);
  if (inventor->kind == AFFINE && value <= INT32_MAX && one_in(inventor, 2))
    made->kind = ARGUMENT;
  return made;
}

// The same in all lanes, unless a ragged loop or a branch has set them apart.
struct expression *invent_uniform(struct inventor *inventor) {
  if (inventor->scope.loops && !one_in(inventor, 4))
    return variable(inventor, COUNTER + up_to(inventor, inventor->scope.loops - 1));
  return variable(inventor, ONE_OF(inventor, BLOCK, SMALL));
}

static struct expression *invent_coordinate(struct inventor *inventor) {
  struct expression *chosen = variable(
      inventor, ONE_OF(inventor, THREAD, THREAD, GLOBAL, GLOBAL, THREAD_X, THREAD_Y, THREAD_Z));
  return chosen->most ? chosen : variable(inventor, THREAD_X);
}

// A function of the thread's place.
struct expression *invent_position(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct expression *place = invent_coordinate(inventor);
  switch (up_to(inventor, 11)) {
  case 0:
    return with(kernel, place, DIVIDE, ONE_OF(inventor, 2, 2, 3, 4, 8, 16, 32));
  case 1:
    return with(kernel, place, REMAINDER, ONE_OF(inventor, 2, 3, 4, 8, 16, 32));
  case 2:
    return with(kernel, place, XOR, 1 + up_to(inventor, WARP - 2));
  case 3:
    return with(kernel, place, AND, ONE_OF(inventor, ~1U, ~2U, ~3U, 0x15, 0x1d));
  case 4:
    return binary(kernel, literal(kernel, place->most), SUBTRACT, place);
  case 5:
    place = with(kernel, variable(inventor, THREAD_Y), MULTIPLY, ONE_OF(inventor, 16, 32, 33, 100));
    return binary(kernel, place, ADD, variable(inventor, THREAD_X));
  default:
    return place;
  }
}

static struct expression *invent_data(struct inventor *inventor) {
  return variable(inventor, ONE_OF(inventor, DATA_A, DATA_B));
}

struct expression *invent_choice(struct inventor *inventor, uint32_t values) {
  struct expression *(*const origins[])(struct inventor *) = {invent_uniform, invent_position,
                                                              invent_data};
  struct expression *origin = origins[up_to(inventor, LENGTH(origins) - 1)](inventor);
  return with(inventor->kernel, origin, REMAINDER, values);
}

struct expression *invent_value(struct inventor *inventor) {
  struct expression *left = invent_data(inventor);
  struct expression *right = one_in(inventor, 2)
                                 ? invent_position(inventor)
                                 : variable(inventor, DATA_A + DATA_B - left->value);
  enum expression_kind kind = ONE_OF(inventor, ADD, MULTIPLY, XOR, FUNCTION, FUNCTION, FUNCTION);
  struct expression *value = binary(inventor->kernel, left, kind, right);
  if (kind == FUNCTION)
    value->value = up_to(inventor, FUNCTIONS - 1);
  return value;
}

struct test compare(struct inventor *inventor, struct expression *left, enum expression_kind kind,
                    uint32_t bound) {
  struct expression *right = constant(inventor, bound);
  return (struct test){.condition = binary(inventor->kernel, left, kind, right), .bound = right};
}

static struct expression *invent_lane_mask(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct expression *lane = with(kernel, variable(inventor, THREAD), REMAINDER, WARP);
  uint32_t mask = one_in(inventor, 2)
                      ? random_word(inventor)
                      : ONE_OF(inventor, 0xffff, 0x00ff00ff, 0x33333333, 0x80000001);
  return with(kernel, binary(kernel, literal(kernel, mask), SHIFT_RIGHT, lane), AND, 1);
}

static struct expression *invent_subject(struct inventor *inventor) {
  struct expression *subject = NULL;
  switch (up_to(inventor, 7)) {
  case 0:
    return invent_lane_mask(inventor);
  case 1:
    return invent_uniform(inventor);
  case 2:
    subject = invent_position(inventor);
    return binary(inventor->kernel, subject, ADD, invent_uniform(inventor));
  case 3:
  case 4:
    return invent_position(inventor);
  default:
    return invent_choice(inventor, ONE_OF(inventor, 2, 3, 4, 7));
  }
}

struct test invent_test(struct inventor *inventor) {
  if (inventor->kind == AFFINE && !one_in(inventor, 4))
    return invent_affine_test(inventor);
  struct expression *subject = invent_subject(inventor);
  if (one_in(inventor, subject->most < 8 ? 2 : 8)) {
    enum expression_kind kind = ONE_OF(inventor, EQUAL, UNEQUAL);
    return compare(inventor, subject, kind, up_to(inventor, subject->most));
  }
  enum expression_kind kind = ONE_OF(inventor, LESS, LESS, AT_LEAST);
  return compare(inventor, subject, kind, 1 + up_to(inventor, subject->most - (subject->most > 0)));
}
