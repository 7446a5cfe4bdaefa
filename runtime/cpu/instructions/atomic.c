// Atomics and fences. Other blocks run on other CPU threads, so these are the CPU's atomics.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/formats.h"
#include "cpu/instructions/instructions.h"

#define OPERATIONS "and or xor exch cas add inc dec min max"
enum operation { AND, OR, XOR, EXCHANGE, COMPARE_AND_SWAP, ADD, INCREMENT, DECREMENT, MIN, MAX };

// An op's mode.
union update {
  u32 bits;
  struct {
    uint8_t operation;
    uint8_t type;
  };
};

// Global memory's f32 adder flushes subnormal numbers, and shared memory's does not.
static u64 add_floats(enum type type, u64 old, u64 value, bool is_global) {
  union {
    u64 bits;
    double f64;
    float f32;
  } a = {old}, b = {value};
  if (type == F64) {
    // Global memory's f64 adder passes a NaN on as it is, even a signalling one.
    if (is_global && (__builtin_isnan(a.f64) || __builtin_isnan(b.f64)))
      return __builtin_isnan(b.f64) ? value : old;
    a.f64 += b.f64;
    return a.bits;
  }
  struct format format = format_of(F32);
  if (is_global) {
    a.bits = flushed(a.bits, format);
    b.bits = flushed(b.bits, format);
  }
  a.f32 += b.f32;
  if (__builtin_isnan(a.f32))
    return NAN_32;
  return is_global ? flushed(a.bits, format) : a.bits;
}

static u64 update_halves(union update update, u64 old, u64 value) {
  struct format format = format_of(update.type);
  u64 bits = 0;
  for (u32 shift = 0; shift < 8 * type_bytes(update.type); shift += 16) {
    double a = value_of(old >> shift, format);
    double b = value_of(value >> shift, format);
    double chosen = update.operation == ADD ? narrow_fma(a, 1, b)
                                            : float_extreme(a, b, update.operation == MAX);
    bits |= rounded(chosen, format, TO_NEAREST) << shift;
  }
  return bits;
}

static bool is_less(enum type type, u64 a, u64 b) {
  if (type == S32)
    return (s32)a < (s32)b;
  return type == S64 ? (s64)a < (s64)b : a < b;
}

static u64 updated(union update update, u64 old, u64 value, u64 other, bool is_global) {
  if (is_half(update.type))
    return update_halves(update, old, value);
  switch (update.operation) {
  case AND:
    return old & value;
  case OR:
    return old | value;
  case XOR:
    return old ^ value;
  case EXCHANGE:
    return value;
  case COMPARE_AND_SWAP:
    return old == value ? other : old;
  case ADD:
    return is_float(update.type) ? add_floats(update.type, old, value, is_global) : old + value;
  case INCREMENT:
    return old >= value ? 0 : old + 1;
  case DECREMENT:
    return !old || old > value ? value : old - 1;
  default:
    return is_less(update.type, old, value) == (update.operation == MIN) ? old : value;
  }
}

// Its operands are the old value, the address, and one or two values. Only a block's own thread can
// reach what is not global.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define ATOMIC(name, Memory, Register)                                                             \
  static HANDLER(name) {                                                                           \
    union update update = {op->mode};                                                              \
    char *pointers[LANES];                                                                         \
    if (!locate(warp, op, op->access, FOR_UPDATING, OPERAND(u64, 1), lanes, pointers))             \
      return RESCHEDULE;                                                                           \
    EACH_LANE(i, lanes) {                                                                          \
      Memory *memory = (Memory *)pointers[i];                                                      \
      bool is_global = (uintptr_t)memory == A(u64) + (u64)op->access.offset;                       \
      Memory old = __atomic_load_n(memory, __ATOMIC_RELAXED);                                      \
      Memory new = 0;                                                                              \
      do                                                                                           \
        new = (Memory)updated(update, old, (Memory)B(Register), (Memory)C(Register), is_global);   \
      while (is_global && !__atomic_compare_exchange_n(memory, &old, new, true, __ATOMIC_SEQ_CST,  \
                                                       __ATOMIC_RELAXED));                         \
      if (!is_global)                                                                              \
        *memory = new;                                                                             \
      OPERAND(Register, 0)[i] = old;                                                               \
    }                                                                                              \
    return op + 1;                                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
ATOMIC(update_2, uint16_t, u32)
ATOMIC(update_4, u32, u32)
ATOMIC(update_8, u64, u64)

static const char *types_for(enum operation operation) {
  if (operation <= COMPARE_AND_SWAP)
    return BIT_TYPES;
  return operation == ADD ? "u32 u64 s32 s64 f32 f64 " HALF_TYPES : "u32 u64 s32 s64 " HALF_TYPES;
}

// The elements of a vector are updated one by one, which is all that PTX promises.
static void decode_atomic(struct decoder *decoder) {
  static handler *const handlers[] = {[2] = update_2, [4] = update_4, [8] = update_8};
  u32 first = opcode_in(decoder, "atom") == 0; // The index of the address.
  int operation = take_any(decoder, OPERATIONS);
  if (operation < 0) {
    refuse(decoder);
    return;
  }
  enum type type = take_type(decoder, types_for(operation));
  u32 count = 1U << (take_any(decoder, "v2 v4 v8") + 1);
  const struct ptx_operand *values = operand_at(decoder, first + 1);
  if (item_count(values) != count)
    refuse(decoder);
  ignore(decoder, SCOPES "relaxed acquire release acq_rel noftz");
  ignore_cache_hints(decoder);
  struct access access;
  operand_t address = take_access(decoder, first, take_space(decoder), type_bytes(type), &access);
  operand_t olds[8] = {0};
  for (u32 n = 0; n < count; n++) {
    operand_t value = read_operand(decoder, item_at(decoder, values, n), type);
    olds[n] = COMPUTE(decoder, handlers[type_bytes(type)], type, address, value,
                      operation == COMPARE_AND_SWAP ? input(decoder, first + 2, type) : value);
    last_op(decoder)->mode =
        (union update){.operation = (uint8_t)operation, .type = (uint8_t)type}.bits;
    last_op(decoder)->access = access;
    access.offset = (s32)((u32)access.offset + access.bytes);
  }
  if (!first)
    return;
  emit_watch(decoder, address, olds[0], type,
             operation == EXCHANGE || operation == COMPARE_AND_SWAP ? POLL_LOCK : POLL_READ);
  for (u32 n = 0; n < count; n++)
    assign(decoder, item_at(decoder, operand_at(decoder, 0), n), type, olds[n]);
}

static HANDLER(run_fence) {
  (void)warp;
  (void)lanes;
  atomic_thread_fence(memory_order_seq_cst);
  return op + 1;
}

// A loop around a fence or a sleep may be waiting with plain loads.
static void emit_pause(struct decoder *decoder) {
  emit_watch(decoder, constant(decoder, B64, 0), constant(decoder, B32, 0), B32, POLL_PAUSE);
}

static void decode_fence(struct decoder *decoder) {
  ignore(decoder,
         SCOPES "gl sc acq_rel acquire release proxy alias async global shared::cta mbarrier_init");
  EMIT_EFFECT(decoder, run_fence, NO_OPERAND);
  emit_pause(decoder);
}

static void decode_sleep(struct decoder *decoder) {
  input(decoder, 0, take_type(decoder, "u32"));
  emit_pause(decoder);
}

const struct instruction atomic_instructions[] = {
    {"atom red", decode_atomic}, {"membar fence", decode_fence}, {"nanosleep", decode_sleep}, {0}};
