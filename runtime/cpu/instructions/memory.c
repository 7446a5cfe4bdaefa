// Loads and stores.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

enum { MOST_ELEMENTS = 4 };

// Their mode is the number of elements, plus this for a load that extends their signs.
enum { EXTENDS_SIGN = 8 };

ALWAYS_INLINE u64 element_at(const char *memory, u32 bytes, bool is_signed) {
  u64 value = 0;
  memcpy(&value, memory, bytes);
  return is_signed ? (u64)((s64)(value << (64 - 8 * bytes)) >> (64 - 8 * bytes)) : value;
}

ALWAYS_INLINE void set_element(void *values, u32 lane, u32 bytes, u64 value) {
  if (bytes == 8)
    ((u64 *)values)[lane] = value;
  else
    ((u32 *)values)[lane] = (u32)value;
}

ALWAYS_INLINE u64 get_element(const void *values, u32 lane, u32 bytes) {
  return bytes == 8 ? ((const u64 *)values)[lane] : ((const u32 *)values)[lane];
}

// In one piece, as the GPU does it: kernels pass a flag and a value in one vector.
ALWAYS_INLINE void copy_vector(void *to, const void *from, u32 bytes) {
  if (bytes == 16)
    memcpy(to, from, 16);
  else if (bytes == 8)
    memcpy(to, from, 8);
  else
    memcpy(to, from, bytes);
}

// The address follows a load's outputs, and comes before a store's inputs.
ALWAYS_INLINE const struct op *load(const struct op *op, struct warp *warp, u32 lanes, u32 bytes,
                                    bool is_vector) {
  u32 count = is_vector ? op->mode % EXTENDS_SIGN : 1;
  bool is_signed = bytes < 4 && op->mode & EXTENDS_SIGN;
  char *pointers[LANES];
  if (!locate(warp, op, op->access, FOR_READING, OPERAND(u64, count), lanes, pointers))
    return RESCHEDULE;
  void *values = OPERAND(void, 0);
  if (!is_vector && lanes == ALL_LANES) {
#pragma GCC unroll 8
    for (u32 i = 0; i < LANES; i++)
      set_element(values, i, bytes, element_at(pointers[i], bytes, is_signed));
    return op + 1;
  }
  EACH_LANE(i, lanes) {
    char vector[WIDEST_ACCESS];
    copy_vector(vector, pointers[i], count * bytes);
    for (u32 n = 0; n < count; n++)
      set_element(OPERAND(void, n), i, bytes,
                  element_at(vector + (size_t)n * bytes, bytes, is_signed));
  }
  return op + 1;
}

ALWAYS_INLINE const struct op *store(const struct op *op, struct warp *warp, u32 lanes, u32 bytes,
                                     bool is_vector) {
  u32 count = is_vector ? op->mode : 1;
  char *pointers[LANES];
  if (!locate(warp, op, op->access, FOR_WRITING, OPERAND(u64, 0), lanes, pointers))
    return RESCHEDULE;
  const void *values[MOST_ELEMENTS] = {0};
  for (u32 n = 0; n < count; n++)
    values[n] = OPERAND(void, n + 1);
  EACH_LANE(i, lanes) {
    char vector[WIDEST_ACCESS];
    for (u32 n = 0; n < count; n++)
      memcpy(vector + (size_t)n * bytes, &(u64){get_element(values[n], i, bytes)}, bytes);
    copy_vector(pointers[i], vector, count * bytes);
  }
  return op + 1;
}

#define TRANSFERS(bytes)                                                                           \
  static HANDLER(load_##bytes) {                                                                   \
    return load(op, warp, lanes, bytes, false);                                                    \
  }                                                                                                \
  static HANDLER(load_vector_##bytes) {                                                            \
    return load(op, warp, lanes, bytes, true);                                                     \
  }                                                                                                \
  static HANDLER(store_##bytes) {                                                                  \
    return store(op, warp, lanes, bytes, false);                                                   \
  }                                                                                                \
  static HANDLER(store_vector_##bytes) {                                                           \
    return store(op, warp, lanes, bytes, true);                                                    \
  }
TRANSFERS(1)
TRANSFERS(2)
TRANSFERS(4)
TRANSFERS(8)

// By the size of an element; then single or a vector.
static handler *const loads[][2] = {[1] = {load_1, load_vector_1},
                                    [2] = {load_2, load_vector_2},
                                    [4] = {load_4, load_vector_4},
                                    [8] = {load_8, load_vector_8}};
static handler *const stores[][2] = {[1] = {store_1, store_vector_1},
                                     [2] = {store_2, store_vector_2},
                                     [4] = {store_4, store_vector_4},
                                     [8] = {store_8, store_vector_8}};

operand_t take_access(struct decoder *decoder, u32 index, enum space space, u32 bytes,
                      struct access *access) {
  operand_t address = read_address(decoder, operand_at(decoder, index), &space, &access->offset);
  access->space = (uint8_t)space;
  access->bytes = access->used_bytes = (uint8_t)bytes;
  return address;
}

void ignore_cache_hints(struct decoder *decoder) {
  ignore(decoder,
         "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
         "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B "
         "L2::256B");
  if (take(decoder, "L2::cache_hint"))
    operand_at(decoder, operand_count(decoder) - 1);
}

struct transfer {
  enum type type;
  u32 count;
  const struct ptx_operand *values;
  struct access access;
  operand_t address;
};

static struct transfer take_transfer(struct decoder *decoder, u32 address_index) {
  struct transfer transfer = {.type =
                                  take_type(decoder, BIT_TYPES INTEGER_TYPES "b8 u8 s8 f32 f64"),
                              .count = 1U << (take_any(decoder, "v2 v4") + 1),
                              .values = operand_at(decoder, 1 - address_index)};
  if (item_count(transfer.values) != transfer.count)
    refuse(decoder);
  transfer.address = take_access(decoder, address_index, take_space(decoder),
                                 transfer.count * type_bytes(transfer.type), &transfer.access);
  ignore_cache_hints(decoder);
  ignore(decoder, SCOPES "weak");
  return transfer;
}

// How many of a load's bytes the source asked for.
static uint8_t bytes_meant(struct decoder *decoder, uint8_t bytes, bool is_atomic) {
  // Compilers and libraries make atomics on bytes and halves out of loads and swaps of their words.
  if (bytes <= 4 && (is_atomic || names_get(&decoder->swapped, operand_at(decoder, 1)->name)))
    return 1;
  u32 mask = decoder->instruction->used_bytes;
  int used = mask ? 32 - __builtin_clz(mask) : bytes;
  return used < bytes ? (uint8_t)used : bytes;
}

static void decode_load(struct decoder *decoder) {
  struct transfer transfer = take_transfer(decoder, 1);
  enum type type = transfer.type;
  bool is_atomic = take_any(decoder, "relaxed acquire") >= 0;
  bool is_fresh = is_atomic || take(decoder, "volatile");
  bool may_poll = is_fresh || take_any(decoder, "cv cg") >= 0;
  if (is_fresh)
    emit_turn(decoder, transfer.address, transfer.access.space);
  ignore(decoder, "mmio nc ca cg cs lu");
  transfer.access.used_bytes = bytes_meant(decoder, transfer.access.bytes, is_atomic);

  operand_t operands[MOST_OPERANDS] = {0};
  bool is_direct[MOST_ELEMENTS] = {0};
  for (u32 n = 0; n < transfer.count; n++) {
    const struct ptx_operand *item = item_at(decoder, transfer.values, n);
    is_direct[n] = width_named(decoder, item, type) == width_of(type);
    operands[n] = is_direct[n] ? written_operand(decoder, item, type) : temporary(decoder, type);
  }
  operands[transfer.count] = transfer.address;
  struct op *op =
      emit_op(decoder, loads[type_bytes(type)][transfer.count > 1], transfer.count, operands);
  op->access = transfer.access;
  op->mode = transfer.count + (is_signed(type) ? EXTENDS_SIGN : 0);
  if (may_poll)
    emit_watch(decoder, transfer.address, operands[0], type, POLL_READ);
  for (u32 n = 0; n < transfer.count; n++)
    if (!is_direct[n])
      assign(decoder, item_at(decoder, transfer.values, n), type, operands[n]);
}

static void decode_store(struct decoder *decoder) {
  struct transfer transfer = take_transfer(decoder, 0);
  // An x86 CPU keeps stores in order, and loads too, which is all that these ask for.
  ignore(decoder, "volatile relaxed release mmio wb cg cs wt");
  operand_t operands[MOST_OPERANDS] = {transfer.address};
  for (u32 n = 0; n < transfer.count; n++)
    operands[n + 1] = read_operand(decoder, item_at(decoder, transfer.values, n), transfer.type);
  struct op *op =
      emit_op(decoder, stores[type_bytes(transfer.type)][transfer.count > 1], 0, operands);
  op->access = transfer.access;
  op->mode = transfer.count;
}

// These only advise a GPU's caches. A policy is a value that nothing reads.
static void decode_advice(struct decoder *decoder) {
  decoder->taken_modifiers = (1ULL << decoder->instruction->modifiers.count % 64) - 1;
  for (u32 n = 0; n < operand_count(decoder); n++)
    operand_at(decoder, n);
}

const struct instruction memory_instructions[] = {
    {"ld ldu", decode_load},
    {"st", decode_store},
    {"prefetch prefetchu createpolicy applypriority discard", decode_advice},
    {0},
};
