#include "support/map.h"

#include "support/hash.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct map_entry {
  const char *key;
  void *value;
};

// The key's entry, or the empty one where it belongs.
static struct map_entry *entry_for(const struct map *map, const char *key) {
  uint64_t hash = hash_bytes(EMPTY_HASH, key, strlen(key));
  for (hash ^= hash >> 32;; hash++) {
    struct map_entry *entry = &map->entries[hash % map->capacity];
    if (!entry->key || !strcmp(entry->key, key))
      return entry;
  }
}

void *map_get(const struct map *map, const char *key) {
  return map->capacity ? entry_for(map, key)->value : NULL;
}

void map_put(struct arena *arena, struct map *map, const char *key, void *value) {
  if (2 * map->count >= map->capacity) {
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = ARENA_NEW(arena, struct map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *entry_for(map, old.entries[i].key) = old.entries[i];
  }
  struct map_entry *entry = entry_for(map, key);
  map->count += !entry->key;
  *entry = (struct map_entry){key, value};
}

void *map_item(struct arena *arena, struct map *map, const char *key, size_t size, bool *is_new) {
  void *item = map_get(map, key);
  if (is_new)
    *is_new = !item;
  if (!item) {
    item = arena_array(arena, 1, size);
    map_put(arena, map, arena_string(arena, key), item);
  }
  return item;
}

struct key make_key(const char *format, ...) {
  struct key key;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(key.text, sizeof key.text, format, arguments);
  va_end(arguments);
  return key;
}
