// A hash map in an arena, from strings to pointers. A zeroed one is empty.
#ifndef WARPTALLY_SUPPORT_MAP_H
#define WARPTALLY_SUPPORT_MAP_H

#include "support/arena.h"
#include <stdint.h>

struct map {
  struct map_entry *entries;
  size_t capacity;
  size_t count;
};

// The key's value, or null.
void *map_get(const struct map *map, const char *key);
// Keeps the key itself, not a copy.
void map_put(struct arena *arena, struct map *map, const char *key, void *value);

#endif
