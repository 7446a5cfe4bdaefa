#include "cpu/ptx/names.h"

#include "support/hash.h"

struct name_entry {
  struct span name;
  void *value;
};

int span_index(struct span word, const char *list) {
  for (int index = 0; *list; index++) {
    size_t length = strcspn(list, " ");
    if (length == word.length && !memcmp(list, word.text, length))
      return index;
    list += length + (list[length] == ' ');
  }
  return -1;
}

// The name's entry, or the empty one where it would go.
static struct name_entry *entry_for(const struct names *names, struct span name) {
  uint64_t hash = hash_bytes(EMPTY_HASH, name.text, name.length);
  for (uint64_t i = hash ^ hash >> 32;; i++) {
    struct name_entry *entry = &names->entries[i & (names->capacity - 1)];
    if (!entry->value ||
        (entry->name.length == name.length && !memcmp(entry->name.text, name.text, name.length)))
      return entry;
  }
}

void *names_get(const struct names *names, struct span name) {
  return names->count ? entry_for(names, name)->value : NULL;
}

void names_put(struct pool *pool, struct names *names, struct span name, void *value) {
  if (2 * names->count >= names->capacity) {
    struct names old = *names;
    uint32_t capacity = old.capacity ? 2 * old.capacity : 4;
    names->entries = POOL_NEW(pool, struct name_entry, capacity);
    names->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
      if (old.entries[i].value)
        *entry_for(names, old.entries[i].name) = old.entries[i];
  }
  struct name_entry *entry = entry_for(names, name);
  names->count += !entry->value;
  *entry = (struct name_entry){name, value};
}
