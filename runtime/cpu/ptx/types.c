#include "cpu/ptx/types.h"

#define SPELLING(name, spelling, bytes) #spelling " "
#define BYTES(name, spelling, bytes) [name] = (bytes),

enum type type_named(struct span word) {
  return (enum type)(span_index(word, PTX_TYPES(SPELLING)) + 1);
}

uint32_t type_bytes(enum type type) {
  static const uint8_t bytes[] = {PTX_TYPES(BYTES)};
  return bytes[type];
}

enum space space_named(struct span word) {
  // A block that is launched alone is a cluster of one.
  if (span_index(word, "shared::cta shared::cluster") >= 0)
    return SPACE_SHARED;
  if (span_index(word, "param::entry param::func") >= 0)
    return SPACE_PARAM;
  return (enum space)(span_index(word, "global const shared local param reg") + 1);
}
