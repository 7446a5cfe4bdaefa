// Decoded code. Each PTX instruction becomes one or a few ops, and each op works on a whole warp.
#ifndef WARPTALLY_CPU_DECODE_CODE_H
#define WARPTALLY_CPU_DECODE_CODE_H

#include "cpu/executor.h"
#include "cpu/ptx/types.h"

enum { LANES = WT_WARP_SIZE, CACHE_LINE_BYTES = 64 };
#define ALL_LANES UINT32_MAX

// A register holds a value for each lane, side by side; a predicate is one bit for each. Values of
// 8 and 16 bits lie in 32-bit registers, whose upper bits then mean nothing.
enum width { WIDTH_PREDICATE, WIDTH_32, WIDTH_64, WIDTHS };

static inline uint32_t register_bytes(enum width width) {
  return width == WIDTH_PREDICATE ? 4 : LANES * 4 * (uint32_t)width;
}

// Where a register lies: an offset in the frame or, plus one, in the program's constants. Until
// registers have been given their places, the former is twice the number of a virtual register.
typedef uint32_t operand_t;
enum { NO_OPERAND = 0, IN_CONSTANTS = 1, MOST_OPERANDS = 6 };

struct op;
struct warp;

// Does an op for some of the warp's active lanes. Returns the op that they all do next, or
// RESCHEDULE after it has parked them or ended the launch.
typedef const struct op *handler(const struct op *op, struct warp *warp, uint32_t lanes);
// NOLINTNEXTLINE(performance-no-int-to-ptr): it compares above every op.
#define RESCHEDULE ((const struct op *)UINTPTR_MAX)

struct access {
  int32_t offset;
  uint8_t space;
  uint8_t bytes;
  uint8_t used_bytes; // What lies beyond was added by the compiler, and need not be in bounds.
};

struct op {
  handler *run;
  operand_t guard;
  uint32_t guard_flip;
  operand_t operands[MOST_OPERANDS]; // Outputs first.
  uint32_t mode;                     // What it means is up to the handler.
  union {
    struct access access;
    struct {
      int32_t taken; // Both count ops from this one.
      int32_t not_taken;
    } jump;
    handler *inner;
    const struct call *call;
    const char *text;
  };
};

struct location {
  const char *file;
  uint32_t line;
  bool is_approximate;
};

// Parameters and results of device functions lie in local memory, at offsets from their frame's.
struct signature {
  LIST(struct parameter) results;
  LIST(struct parameter) parameters;
};

struct function {
  const struct symbol *symbol;
  uint32_t index; // In its program.
  struct signature signature;
  const struct op *ops;
  const struct location *locations; // One for each op.
  uint32_t register_bytes;
  uint32_t local_bytes;
  uint32_t local_alignment;
  bool polls_in_loop;
};

struct call {
  const struct function *callee; // Null unless the call is direct.
  struct signature signature;    // In the caller's frame.
};

// Shared addresses start after what the hardware keeps for CUDA's own libraries.
enum { RESERVED_SHARED_BYTES = 1024 };

struct program {
  struct program_facts facts;
  LIST(struct function *) functions; // The kernel first.
  char *constants;
  uint32_t dynamic_shared_address;
  bool uses_reserved_shared;
  struct pool pool;
};

#endif
