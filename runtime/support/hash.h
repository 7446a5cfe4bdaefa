// The FNV-1a hash.
#ifndef WARPTALLY_SUPPORT_HASH_H
#define WARPTALLY_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH 0xcbf29ce484222325U

// Continues from `hash`.
static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
  return hash;
}

#endif
