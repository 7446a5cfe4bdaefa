// ldmatrix and stmatrix, for matrices of 8 by 8 halves. Eight lanes name the rows of each matrix,
// and every lane holds two neighbouring elements of it.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

enum { SIDE = 8, ELEMENT_BYTES = 2, HELD = 2 };

// Each op moves one matrix. Its mode is that matrix's number, plus this if it is transposed.
enum { TRANSPOSED = 4 };

// The operands of both ops are the elements and then the address.
static bool locate_rows(const struct op *op, struct warp *warp, u32 lanes, enum purpose purpose,
                        char *rows[LANES]) {
  if (lanes != ALL_LANES) {
    fault(warp, op, first_lane(lanes), INCIDENT_TRAP,
          "ldmatrix and stmatrix need all 32 lanes of the warp");
    return false;
  }
  u32 naming = ((1U << SIDE) - 1) << op->mode % TRANSPOSED * SIDE;
  return locate(warp, op, op->access, purpose, OPERAND(u64, 1), naming, rows);
}

static char *element_in(char *const rows[LANES], u32 mode, u32 index) {
  u32 row = mode & TRANSPOSED ? index % SIDE : index / SIDE;
  u32 column = mode & TRANSPOSED ? index / SIDE : index % SIDE;
  return rows[mode % TRANSPOSED * SIDE + row] + (size_t)column * ELEMENT_BYTES;
}

static HANDLER(load_matrix) {
  char *rows[LANES];
  if (!locate_rows(op, warp, lanes, FOR_READING, rows))
    return RESCHEDULE;
  for (u32 index = 0; index < LANES * HELD; index++)
    memcpy(OPERAND(char, 0) + (size_t)index * ELEMENT_BYTES, element_in(rows, op->mode, index),
           ELEMENT_BYTES);
  return op + 1;
}

static HANDLER(store_matrix) {
  char *rows[LANES];
  if (!locate_rows(op, warp, lanes, FOR_WRITING, rows))
    return RESCHEDULE;
  for (u32 index = 0; index < LANES * HELD; index++)
    memcpy(element_in(rows, op->mode, index), OPERAND(char, 0) + (size_t)index * ELEMENT_BYTES,
           ELEMENT_BYTES);
  return op + 1;
}

static void decode_matrices(struct decoder *decoder) {
  bool is_load = opcode_in(decoder, "ldmatrix") >= 0;
  const struct ptx_operand *values = operand_at(decoder, is_load ? 0 : 1);
  int size = take_any(decoder, "x1 x2 x4");
  u32 mode = take(decoder, "trans") ? TRANSPOSED : 0;
  take_type(decoder, "b16");
  struct access access;
  operand_t address =
      take_access(decoder, is_load ? 1 : 0, take_space(decoder), SIDE * ELEMENT_BYTES, &access);
  if (size < 0 || item_count(values) != 1U << size || !take(decoder, "sync") ||
      !take(decoder, "aligned") || !take(decoder, "m8n8")) {
    refuse(decoder);
    return;
  }
  for (u32 n = 0; n < item_count(values); n++) {
    const struct ptx_operand *item = item_at(decoder, values, n);
    struct op *op =
        is_load ? EMIT(decoder, load_matrix, written_operand(decoder, item, B32), address)
                : EMIT_EFFECT(decoder, store_matrix, read_operand(decoder, item, B32), address);
    op->access = access;
    op->mode = mode + n;
  }
}

const struct instruction matrix_instructions[] = {{"ldmatrix stmatrix", decode_matrices}, {0}};
