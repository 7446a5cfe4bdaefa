// The instruction set. Each file has the decoders of one kind of instruction, and their handlers.
#ifndef WARPTALLY_CPU_INSTRUCTIONS_INSTRUCTIONS_H
#define WARPTALLY_CPU_INSTRUCTIONS_INSTRUCTIONS_H

#include "cpu/decode/decoder.h"

typedef void instruction_decoder(struct decoder *decoder);

struct instruction {
  const char *opcodes; // With spaces between them.
  instruction_decoder *decode;
};

// Each list ends with an empty entry. An opcode such as add is in all of the first three, and its
// type says which is meant.
extern const struct instruction integer_instructions[], float_instructions[], half_instructions[];
extern const struct instruction wide_instructions[]; // Those whose type is b128.
extern const struct instruction atomic_instructions[], bit_instructions[],
    collective_instructions[], compare_instructions[], control_instructions[],
    convert_instructions[], memory_instructions[], move_instructions[], call_instructions[],
    copy_instructions[], matrix_instructions[], phase_instructions[], video_instructions[];

// Null for an opcode that is not supported.
instruction_decoder *decoder_for(const struct decoder *decoder);

// The position of the instruction's opcode in a list.
static inline int opcode_in(const struct decoder *decoder, const char *list) {
  return span_index(decoder->instruction->opcode, list);
}

#define BIT_TYPES "b16 b32 b64 "
#define INTEGER_TYPES "u16 u32 u64 s16 s32 s64 "
#define HALF_TYPES "f16 bf16 f16x2 bf16x2 "
#define SCOPES "cta cluster gpu sys "

// The handler for a type's width.
static inline handler *by_width(enum type type, handler *for_32, handler *for_64) {
  return width_of(type) == WIDTH_64 ? for_64 : for_32;
}

//===--- What more than one file needs ---===//

handler *copy_handler(enum type type);
// The first input where the third is true, else the second.
handler *select_handler(enum type type);
handler narrow, widen_signed, widen_unsigned;
handler extend_signed, extend_unsigned; // The mode is the number of bits to fill.
handler pack_bytes, pack_halves;        // The first input becomes the low part.

handler *add_handler(enum type type);

// The byte or the half that starts at this bit.
static inline int32_t part_of_word(uint32_t word, uint32_t shift, uint32_t bits, bool is_signed) {
  uint32_t topmost = word >> shift << (32 - bits);
  return is_signed ? (int32_t)topmost >> (32 - bits) : (int32_t)(topmost >> (32 - bits));
}

#define LOGIC_NAMES "and or xor"
enum logic { LOGIC_AND, LOGIC_OR, LOGIC_XOR };
handler *logic_handler(enum logic operation, enum type type);
handler not_predicate, shift_right_32;

handler flush_f32;
double float_extreme(double a, double b, bool is_max);
// The same with the modifiers of min and max, which take_extreme_mode turns into a mode.
double chosen_extreme(double a, double b, uint32_t mode);
uint32_t take_extreme_mode(struct decoder *decoder);

// Reads an operand as the address of an access of this size.
operand_t take_access(struct decoder *decoder, uint32_t index, enum space space, uint32_t bytes,
                      struct access *access);
void ignore_cache_hints(struct decoder *decoder);

void emit_warp_barrier(struct decoder *decoder);
// Tell the barrier in shared memory that an operand names of copies that have landed.
void emit_copy_arrival(struct decoder *decoder);
void emit_copy_completion(struct decoder *decoder, uint32_t index, operand_t bytes);
handler run_jump, run_branch, run_repeat, run_return, run_unsupported;
void emit_return(struct decoder *decoder);

handler read_frame_address; // Plus the op's mode.
handler read_dynamic_shared_address;
// NO_OPERAND if the name is not that of a special register.
operand_t read_special_register(struct decoder *decoder, const struct ptx_operand *operand);

// When one of the last two repeats, it is next to certain to be a wait.
enum poll { POLL_READ, POLL_PAUSE, POLL_LOCK, POLL_PHASE };
// Precedes a load with which a thread may be waiting for an earlier block.
void emit_turn(struct decoder *decoder, operand_t address, enum space space);
// Follows an op with which a thread may be waiting for another.
void emit_watch(struct decoder *decoder, operand_t address, operand_t value, enum type type,
                enum poll poll);

// Null unless the CUDA libraries give device code a function of that name and signature.
handler *builtin_named(struct span name, const struct signature *signature);

#endif
