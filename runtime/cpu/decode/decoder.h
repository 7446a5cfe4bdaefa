// What each instruction's decoder works with: the modifiers and operands as written, and a way to
// emit ops. Whatever a decoder does not take makes the instruction unsupported, so that none is
// ever run as something else.
#ifndef WARPTALLY_CPU_DECODE_DECODER_H
#define WARPTALLY_CPU_DECODE_DECODER_H

#include "cpu/decode/draft.h"
#include "cpu/decode/module.h"

// Lasts while one kernel and its callees are decoded.
struct builder {
  struct module *module;
  struct program *program;
  struct pool pool;
  struct pool scratch; // For one function.
  LIST(uint64_t) constants;
  struct names constant_places;
  struct names functions;     // By the address of their symbols.
  struct names shared_places; // Likewise.
  uint64_t shared_end;
  uint32_t dynamic_shared_alignment;
  bool has_indirect_calls;
};

struct decoder {
  struct builder *builder;
  struct function *function;
  struct drafts drafts;
  operand_t carry;
  struct names swapped; // The registers that hold the address of a compare-and-swap.
  // Of the current instruction.
  const struct ptx_instruction *instruction;
  struct location location;
  operand_t guard;
  uint32_t guard_flip;
  uint64_t taken_modifiers;
  uint32_t taken_operands;
  const char *refusal; // Null while the instruction is supported.
};

// Marks the instruction as unsupported. Its decoder may carry on: nothing that it emits will run.
void refuse(struct decoder *decoder);
void refuse_name(struct decoder *decoder, const char *what, struct span name);

//===--- Modifiers ---===//

bool take(struct decoder *decoder, const char *modifier);
// Takes the first that is in a list with spaces between its words. Returns its position, or -1.
int take_any(struct decoder *decoder, const char *list);
// Takes all that are in the list: those that only tune a GPU's caches, say.
void ignore(struct decoder *decoder, const char *list);
// The next type. It refuses, and gives B32, if that is not in the list.
enum type take_type(struct decoder *decoder, const char *list);
// NO_TYPE if there is no further one.
enum type peek_type(const struct decoder *decoder);
enum space take_space(struct decoder *decoder);

//===--- Operands ---===//

static inline uint32_t operand_count(const struct decoder *decoder) {
  return decoder->instruction->operands.count;
}

// Both refuse, and give a stand-in, if there is no such operand.
const struct ptx_operand *operand_at(struct decoder *decoder, uint32_t index);
// Of a list or a pair; anything else is its own only item.
const struct ptx_operand *item_at(struct decoder *decoder, const struct ptx_operand *operand,
                                  uint32_t index);
uint32_t item_count(const struct ptx_operand *operand);
// Null unless the operand names something that the function declares.
struct ptx_local *local_named(struct decoder *decoder, struct span name);

enum width width_of(enum type type);
// The width of the register that an operand names; that of `otherwise` if it names none.
enum width width_named(struct decoder *decoder, const struct ptx_operand *operand,
                       enum type otherwise);

// A register of the type's width that holds the operand.
operand_t read_operand(struct decoder *decoder, const struct ptx_operand *operand, enum type type);
// The register that the operand names, which must have the type's width.
operand_t written_operand(struct decoder *decoder, const struct ptx_operand *operand,
                          enum type type);

static inline operand_t input(struct decoder *decoder, uint32_t index, enum type type) {
  return read_operand(decoder, operand_at(decoder, index), type);
}

static inline operand_t output(struct decoder *decoder, uint32_t index, enum type type) {
  return written_operand(decoder, operand_at(decoder, index), type);
}

// Gives a value of 8 or 16 bits its upper bits.
operand_t extended(struct decoder *decoder, operand_t value, enum type type);

static inline operand_t extended_input(struct decoder *decoder, uint32_t index, enum type type) {
  return extended(decoder, input(decoder, index, type), type);
}

// A 64-bit register, and what to add to it. `space` is the instruction's, and is corrected where
// the variable lies elsewhere.
operand_t read_address(struct decoder *decoder, const struct ptx_operand *operand,
                       enum space *space, int32_t *offset);
// The address that a variable has in its space, or a function's. NO_OPERAND if the name is neither.
operand_t address_named(struct decoder *decoder, struct span name, enum space *space);
// The offset in the frame's local memory.
uint32_t place_in_frame(struct decoder *decoder, struct ptx_local *local);

//===--- Ops ---===//

operand_t new_register(struct decoder *decoder, enum width width);
operand_t temporary(struct decoder *decoder, enum type type);
// The same in every lane.
operand_t constant(struct decoder *decoder, enum type type, uint64_t value);

// Appends an op under the instruction's guard. The result is valid until the next one.
struct op *emit_op(struct decoder *decoder, handler *run, uint32_t outputs,
                   const operand_t operands[MOST_OPERANDS]);
// For an op with one output, which comes first; and for one with none.
#define EMIT(decoder, run, ...)                                                                    \
  emit_op(decoder, run, 1, (const operand_t[MOST_OPERANDS]){__VA_ARGS__})
#define EMIT_EFFECT(decoder, run, ...)                                                             \
  emit_op(decoder, run, 0, (const operand_t[MOST_OPERANDS]){__VA_ARGS__})

operand_t compute_op(struct decoder *decoder, handler *run, enum type type,
                     const operand_t inputs[MOST_OPERANDS - 1]);
// Emits an op into a temporary of this type, and gives that.
#define COMPUTE(decoder, run, type, ...)                                                           \
  compute_op(decoder, run, type, (const operand_t[MOST_OPERANDS - 1]){__VA_ARGS__})
// Emits an op whose output and inputs are the instruction's first operands, all of one type.
struct op *emit_simple(struct decoder *decoder, handler *run, enum type type, uint32_t inputs);

static inline struct draft *last_draft(struct decoder *decoder) {
  return &decoder->drafts.ops.items[decoder->drafts.ops.count - 1];
}

static inline struct op *last_op(struct decoder *decoder) {
  return &last_draft(decoder)->op;
}

// Makes a value the instruction's result. If the last op computed it, that costs no further op.
void assign(struct decoder *decoder, const struct ptx_operand *operand, enum type type,
            operand_t value);

static inline void result(struct decoder *decoder, enum type type, operand_t value) {
  assign(decoder, operand_at(decoder, 0), type, value);
}

//===--- Functions ---===//

// Queues the function for decoding, if it is new.
struct function *function_for(struct builder *builder, const struct symbol *symbol);
void decode_function(struct builder *builder, struct function *function);

#endif
