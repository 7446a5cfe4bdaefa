// Loads, stores and atomics that cannot race. Loads read only what nothing writes meanwhile. Each
// write has a region of its own, in which threads share an element only if order cannot matter.
#include "inventor.h"

#include "arithmetic.h"

enum {
  TILE_LIMIT = 32 << 10,
  TILE_REGION_LIMIT = 10 << 10,
  OUTPUT_REGION_LIMIT = 1 << 20,
  REGION_ALIGNMENT = 16
};

uint32_t reserve(struct kernel *kernel, enum buffer buffer, unsigned width, uint32_t elements) {
  uint32_t start = kernel->bytes[buffer];
  kernel->bytes[buffer] += (elements * width + REGION_ALIGNMENT - 1) & -REGION_ALIGNMENT;
  return start / width;
}

static uint32_t invent_stride(struct inventor *inventor) {
  if (one_in(inventor, 2))
    return 1;
  return one_in(inventor, 2) ? ONE_OF(inventor, 2, 4, 8, 16, 32, 33) : 2 + up_to(inventor, 38);
}

static uint32_t invent_offset(struct inventor *inventor) {
  return one_in(inventor, 2) ? 0 : up_to(inventor, 40);
}

// Any of `elements`.
static struct expression *invent_index(struct inventor *inventor, uint32_t elements) {
  struct kernel *kernel = inventor->kernel;
  struct expression *index = NULL;
  if (inventor->kind == AFFINE)
    return invent_affine_index(inventor, elements);
  switch (up_to(inventor, 7)) {
  case 0:
    index = invent_uniform(inventor);
    break;
  case 1:
    index = with(kernel, invent_value(inventor), REMAINDER, elements);
    index = with(kernel, index, REMAINDER, ONE_OF(inventor, 3, 16, 100, 4096));
    break;
  default:
    index = invent_position(inventor);
  }
  index = with(kernel, index, MULTIPLY, invent_stride(inventor));
  if (inventor->scope.loops || one_in(inventor, 3)) {
    struct expression *row = invent_uniform(inventor);
    row = with(kernel, row, MULTIPLY, ONE_OF(inventor, 1, 3, 8, 32, 65));
    index = binary(kernel, index, ADD, row);
  }
  return with(kernel, with(kernel, index, ADD, invent_offset(inventor)), REMAINDER, elements);
}

// Different for each thread of a block.
static struct expression *invent_permutation(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct expression *thread = variable(inventor, THREAD);
  uint32_t threads = volume(kernel->block);
  struct expression *part = NULL;
  switch (up_to(inventor, 7)) {
  case 0:
    return binary(kernel, literal(kernel, threads - 1), SUBTRACT, thread);
  case 1:
    return with(kernel, thread, XOR, 1 + up_to(inventor, WARP - 2));
  case 2: // The factors are primes that divide no block's size.
    part = with(kernel, thread, MULTIPLY, ONE_OF(inventor, 521, 617, 1009));
    return with(kernel, part, REMAINDER, threads);
  case 3: // A transposition.
    part = with(kernel, variable(inventor, THREAD_X), MULTIPLY, threads / kernel->block.x);
    return binary(kernel, part, ADD, with(kernel, thread, DIVIDE, kernel->block.x));
  default:
    return thread;
  }
}

// Different for each thread that sees the buffer.
static struct expression *invent_owner(struct inventor *inventor, enum buffer buffer) {
  struct kernel *kernel = inventor->kernel;
  struct expression *owner = invent_permutation(inventor);
  if (buffer == TILE)
    return owner;
  if (owner->kind == VARIABLE)
    return variable(inventor, GLOBAL);
  return binary(kernel, with(kernel, variable(inventor, BLOCK), MULTIPLY, owner->most + 1), ADD,
                owner);
}

// An element that only this thread can choose: one of its row, or one of its column.
static struct expression *invent_own_index(struct inventor *inventor, const struct access *access) {
  struct kernel *kernel = inventor->kernel;
  if (inventor->kind == AFFINE) {
    uint32_t bytes = access->buffer == TILE ? TILE_REGION_LIMIT : OUTPUT_REGION_LIMIT;
    struct expression *index =
        invent_affine_own_index(inventor, access->buffer, bytes / access->width);
    if (index)
      return index;
  }
  struct expression *owner = invent_owner(inventor, access->buffer);
  uint32_t each = invent_stride(inventor);
  while (access->buffer == TILE && each > 1 &&
         (owner->most + 1) * each * access->width > TILE_REGION_LIMIT)
    each /= 2;
  if (each == 1 || one_in(inventor, 2))
    return with(kernel, owner, MULTIPLY, each);
  struct expression *choice = invent_choice(inventor, each);
  if (one_in(inventor, 2))
    return binary(kernel, with(kernel, owner, MULTIPLY, each), ADD, choice);
  return binary(kernel, with(kernel, choice, MULTIPLY, owner->most + 1), ADD, owner);
}

static uint32_t readable_elements(const struct inventor *inventor, const struct access *access) {
  uint32_t input_bytes = INPUT_BYTES - (inventor->kind == AFFINE ? MOST_SKEW : 0);
  return (access->buffer == TILE ? inventor->settled_bytes : input_bytes) / access->width;
}

// As in a stencil, or in a loop that was unrolled by hand.
static bool invent_neighbour(struct inventor *inventor, struct access *access) {
  const struct access *last = inventor->scope.last_load;
  if (!last || one_in(inventor, 2))
    return false;
  uint32_t distance = ONE_OF(inventor, 1, 1, 2, 3, 8, 32, 33, 128);
  if (last->index->most + distance >= readable_elements(inventor, last))
    return false;
  *access = *last;
  access->index = binary(inventor->kernel, last->index, ADD, constant(inventor, distance));
  return true;
}

static void invent_load(struct inventor *inventor, struct access *access) {
  if (!invent_neighbour(inventor, access)) {
    access->buffer = inventor->settled_bytes && one_in(inventor, 2) ? TILE : INPUT;
    access->index = invent_index(inventor, readable_elements(inventor, access));
  }
  if (inventor->kind == AFFINE)
    inventor->scope.last_load = access;
}

// The last phase only reads the tile, so that all that was written there reaches the results.
static void invent_write(struct inventor *inventor, struct access *access, bool is_contended) {
  struct kernel *kernel = inventor->kernel;
  bool is_shared =
      !inventor->is_last_phase && kernel->bytes[TILE] < TILE_LIMIT && !one_in(inventor, 4);
  access->buffer = is_shared ? TILE : OUTPUT;
  struct expression *index = is_contended
                                 ? invent_index(inventor, ONE_OF(inventor, 1, 8, 100, 1024))
                                 : invent_own_index(inventor, access);
  uint32_t offset = invent_offset(inventor);
  offset += reserve(kernel, access->buffer, access->width, offset + index->most + 1);
  access->index = with(kernel, index, ADD, offset);
}

struct statement *invent_access(struct inventor *inventor) {
  enum statement_kind kind = ONE_OF(inventor, LOAD, LOAD, LOAD, STORE, STORE, ATOMIC);
  struct statement *statement = new_statement(inventor->kernel, kind);
  struct access *access = &statement->access;
  statement->target = ONE_OF(inventor, DATA_A, DATA_B);
  access->width = ONE_OF(inventor, 1, 2, 4, 4, 4, 8, 16);
  if (statement->kind == LOAD) {
    invent_load(inventor, access);
    return statement;
  }
  statement->value = invent_value(inventor);
  if (statement->kind == ATOMIC) {
    access->width = ONE_OF(inventor, 4, 4, 8);
    access->update = one_in(inventor, 3) ? ATOMIC_ADD : up_to(inventor, ATOMIC_EXCHANGE);
    access->keeps_old_value = access->update == ATOMIC_EXCHANGE || one_in(inventor, 4);
  }
  invent_write(inventor, access, statement->kind == ATOMIC && !access->keeps_old_value);
  return statement;
}
