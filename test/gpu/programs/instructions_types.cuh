// The types of the instructions' operands.
#pragma once

#include <cstdint>

// Which values an operand is tried with.
enum class Values : uint8_t {
  integers,
  floats,
  counts,   // Around the widths of registers.
  segments, // The last lane and the segment mask of a shuffle.
  agreeing, // Few to a block, and in some blocks just one.
};

struct Type {
  const char *name = nullptr;
  int bits = 0; // Of its register; 1 for a predicate.
  Values values = Values::integers;
  int exponent = 0; // Widths of a float's fields.
  int fraction = 0;
  int elements = 1;
};

// Bytes live in 16-bit registers, as compilers have them. Signedness makes no difference here.
constexpr Type named_types[] = {
    {"32", 32},
    {"f32", 32, Values::floats, 8, 23},
    {"64", 64},
    {"f64", 64, Values::floats, 11, 52},
    {"16", 16},
    {"8", 16},
    {"f16", 16, Values::floats, 5, 10},
    {"bf16", 16, Values::floats, 8, 7},
    {"f16x2", 32, Values::floats, 5, 10, 2},
    {"bf16x2", 32, Values::floats, 8, 7, 2},
    {"16x2", 32, Values::integers, 0, 0, 2},
    {"e4m3x2", 16, Values::floats, 4, 3, 2},
    {"e5m2x2", 16, Values::floats, 5, 2, 2},
    {"tf32", 32},
    {"pred", 1},
};

// The type that a modifier names, or one of no bits.
constexpr Type type_named(const char *name, int length) {
  if (length < 2 || (name[length - 1] > '9' && name[0] != 'p'))
    return {};
  if ((name[0] == 'u' || name[0] == 's' || name[0] == 'b') && name[1] <= '9') {
    name++;
    length--;
  }
  for (const Type &type : named_types)
    if (__builtin_strncmp(type.name, name, length) == 0 && !type.name[length])
      return type;
  return {};
}

// The type for a letter of a signature, given the first and last types in the instruction's name.
constexpr Type type_lettered(char letter, const Type &first, const Type &last) {
  switch (letter) {
  case 'T':
    return last;
  case 'F':
    return first;
  case 'W':
    return {"wide", 2 * last.bits};
  case 'M': // A word of memory that begins with a T.
    return {"word",        64,
            last.values,   last.exponent,
            last.fraction, (last.bits == 16 ? 4 : last.bits == 32 ? 2 : 1) * last.elements};
  case 'A':
    return {"agreeing", last.bits, Values::agreeing};
  case 'h':
    return {"16", 16};
  case 'w':
    return {"32", 32};
  case 'l':
    return {"64", 64};
  case 'n':
    return {"count", 32, Values::counts};
  case 's':
    return {"segments", 32, Values::segments};
  case 'v':
    return {"vote", 1, Values::agreeing};
  case 'p':
    return {"pred", 1};
  default:
    __builtin_trap();
  }
}
