// The modifiers of decoder.h, and refusals.
#include "cpu/decode/decoder.h"

#include <stdio.h>

void refuse_name(struct decoder *decoder, const char *what, struct span name) {
  if (decoder->refusal)
    return;
  char text[INCIDENT_TEXT_BYTES];
  int length = snprintf(text, sizeof text, "%s %.*s", what, SPAN_ARGUMENTS(name));
  decoder->refusal = pool_string(&decoder->builder->program->pool, text, (size_t)length);
}

void refuse(struct decoder *decoder) {
  refuse_name(decoder, "the PTX instruction", decoder->instruction->spelling);
}

// The index of the first modifier from `start` that is still to be taken, or -1.
static int untaken(const struct decoder *decoder, int start) {
  for (int i = start; i < (int)decoder->instruction->modifiers.count && i < 64; i++)
    if (!(decoder->taken_modifiers >> i & 1))
      return i;
  return -1;
}

#define EACH_UNTAKEN(i, decoder)                                                                   \
  for (int(i) = untaken(decoder, 0); (i) >= 0; (i) = untaken(decoder, (i) + 1))

static struct span modifier_at(const struct decoder *decoder, int index) {
  return decoder->instruction->modifiers.items[index];
}

int take_any(struct decoder *decoder, const char *list) {
  EACH_UNTAKEN(i, decoder) {
    int position = span_index(modifier_at(decoder, i), list);
    if (position >= 0) {
      decoder->taken_modifiers |= 1ULL << i;
      return position;
    }
  }
  return -1;
}

bool take(struct decoder *decoder, const char *modifier) {
  return take_any(decoder, modifier) >= 0;
}

void ignore(struct decoder *decoder, const char *list) {
  while (take_any(decoder, list) >= 0) {
  }
}

static int next_type(const struct decoder *decoder) {
  EACH_UNTAKEN(i, decoder) {
    if (type_named(modifier_at(decoder, i)))
      return i;
  }
  return -1;
}

enum type peek_type(const struct decoder *decoder) {
  int index = next_type(decoder);
  return index < 0 ? NO_TYPE : type_named(modifier_at(decoder, index));
}

enum type take_type(struct decoder *decoder, const char *list) {
  int index = next_type(decoder);
  if (index < 0 || span_index(modifier_at(decoder, index), list) < 0) {
    refuse(decoder);
    return B32;
  }
  decoder->taken_modifiers |= 1ULL << index;
  return type_named(modifier_at(decoder, index));
}

enum space take_space(struct decoder *decoder) {
  EACH_UNTAKEN(i, decoder) {
    enum space space = space_named(modifier_at(decoder, i));
    if (space && space != SPACE_REG) {
      decoder->taken_modifiers |= 1ULL << i;
      return space;
    }
  }
  return SPACE_GENERIC;
}
