// PTX's types and state spaces.
#ifndef WARPTALLY_CPU_PTX_TYPES_H
#define WARPTALLY_CPU_PTX_TYPES_H

#include "cpu/ptx/names.h"

// Each as X(name, spelling, bytes).
#define PTX_TYPES(X)                                                                               \
  X(PRED, pred, 1)                                                                                 \
  X(B8, b8, 1)                                                                                     \
  X(B16, b16, 2)                                                                                   \
  X(B32, b32, 4)                                                                                   \
  X(B64, b64, 8)                                                                                   \
  X(U8, u8, 1)                                                                                     \
  X(U16, u16, 2)                                                                                   \
  X(U32, u32, 4)                                                                                   \
  X(U64, u64, 8)                                                                                   \
  X(S8, s8, 1)                                                                                     \
  X(S16, s16, 2)                                                                                   \
  X(S32, s32, 4)                                                                                   \
  X(S64, s64, 8)                                                                                   \
  X(F32, f32, 4)                                                                                   \
  X(F64, f64, 8)                                                                                   \
  X(F16, f16, 2)                                                                                   \
  X(BF16, bf16, 2)                                                                                 \
  X(F16X2, f16x2, 4)                                                                               \
  X(BF16X2, bf16x2, 4)                                                                             \
  X(TF32, tf32, 4)                                                                                 \
  X(E4M3X2, e4m3x2, 2)                                                                             \
  X(E5M2X2, e5m2x2, 2)                                                                             \
  X(U16X2, u16x2, 4)                                                                               \
  X(S16X2, s16x2, 4)                                                                               \
  X(B128, b128, 16)

#define TYPE_ENUMERATOR(name, spelling, bytes) name,
enum type { NO_TYPE, PTX_TYPES(TYPE_ENUMERATOR) };

// NO_TYPE if the word names none.
enum type type_named(struct span word);
uint32_t type_bytes(enum type type);

static inline bool is_integer(enum type type) {
  return type >= B8 && type <= S64;
}

static inline bool is_signed(enum type type) {
  return type >= S8 && type <= S64;
}

static inline bool is_half(enum type type) {
  return type >= F16 && type <= BF16X2;
}

static inline bool is_float(enum type type) {
  return type >= F32 && type <= E5M2X2;
}

enum space {
  SPACE_GENERIC,
  SPACE_GLOBAL,
  SPACE_CONST,
  SPACE_SHARED,
  SPACE_LOCAL,
  SPACE_PARAM,
  SPACE_REG,
};

// SPACE_GENERIC if the word names none.
enum space space_named(struct span word);

#endif
