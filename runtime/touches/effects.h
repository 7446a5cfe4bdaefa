// What an instruction of PTX does to global memory.
#ifndef WARPTALLY_TOUCHES_EFFECTS_H
#define WARPTALLY_TOUCHES_EFFECTS_H

#include "touches/scanning.h"

enum effect_kind {
  EFFECT_NONE = 0,
  EFFECT_READ = 1,
  EFFECT_WRITE = 2,
  EFFECT_UPDATE = EFFECT_READ | EFFECT_WRITE,
  EFFECT_UNKNOWN = 4,
};

// In each lane, `bytes` + `factor` * `count` bytes from `base` + `offset`.
struct effect {
  enum effect_kind kind;
  struct phrase base;
  struct phrase offset; // A constant. It may be empty.
  unsigned bytes;
  unsigned factor;
  struct phrase count; // An operand of 32 bits. It may be empty.
};

// Whatever names an address and is not known to be harmless is EFFECT_UNKNOWN. Calls have none.
struct effect effect_of(const struct statement *instruction);

// Whether the opcode is this one, with or without further modifiers.
bool opcode_is(struct phrase opcode, const char *name);

#endif
