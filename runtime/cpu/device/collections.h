// Lists and maps of pointers. All zeros is an empty one.
#ifndef WARPTALLY_CPU_DEVICE_COLLECTIONS_H
#define WARPTALLY_CPU_DEVICE_COLLECTIONS_H

#include <stdbool.h>
#include <stddef.h>

// Returns zeroed memory, or ends the process.
void *allocate(size_t bytes);

struct list {
  void **items;
  size_t count;
  size_t room;
};

// The list must not change meanwhile, and holds no nulls.
// NOLINTBEGIN(bugprone-macro-parentheses): a type can have none.
#define EACH(type, item, list)                                                                     \
  for (type * item, **item##_at = (type **)(list).items;                                           \
       (list).count && item##_at < (type **)(list).items + (list).count && (item = *item##_at);    \
       item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

void list_add(struct list *list, void *item);
bool list_has(const struct list *list, const void *item);
// Adds those that it lacks.
void list_merge(struct list *list, const struct list *other);
// Keeps the order. False if the item is not there.
bool list_remove(struct list *list, const void *item);
void list_clear(struct list *list);

struct map {
  void *root;
};

void map_put(struct map *map, const void *key, void *value);
void *map_get(const struct map *map, const void *key);
void map_remove(struct map *map, const void *key);
// Any value, or null if the map is empty.
void *map_any(const struct map *map);

#endif
