// A hash map in an arena, from strings to pointers. A zeroed one is empty.
#ifndef WARPTALLY_SUPPORT_MAP_H
#define WARPTALLY_SUPPORT_MAP_H

#include "support/arena.h"
#include <stdbool.h>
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
// The key's item. If there is none, it makes a zeroed one under a copy of the key. `is_new` may be
// null.
__attribute__((returns_nonnull)) void *map_item(struct arena *arena, struct map *map,
                                                const char *key, size_t size, bool *is_new);

// A key that takes no memory of an arena: a few words, numbers and addresses, but no other text.
struct key {
  char text[96];
};

__attribute__((format(printf, 1, 2))) struct key make_key(const char *format, ...);

static inline struct key key_of_pointer(const void *pointer) {
  return make_key("%p", pointer);
}

#endif
