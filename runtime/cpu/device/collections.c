#include "cpu/device/collections.h"

#include "cpu/device/stopping.h"
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct pair {
  const void *key;
  void *value;
};

void *allocate(size_t bytes) {
  void *memory = calloc(1, bytes ? bytes : 1);
  if (!memory)
    stop_for_memory();
  return memory;
}

void list_add(struct list *list, void *item) {
  if (list->count == list->room) {
    list->room = 2 * list->room + 2;
    void **items = (void **)realloc((void *)list->items, list->room * sizeof item);
    if (!items)
      stop_for_memory();
    list->items = items;
  }
  list->items[list->count++] = item;
}

static size_t index_of(const struct list *list, const void *item) {
  size_t at = 0;
  while (at < list->count && list->items[at] != item)
    at++;
  return at;
}

bool list_has(const struct list *list, const void *item) {
  return index_of(list, item) < list->count;
}

void list_merge(struct list *list, const struct list *other) {
  for (size_t i = 0; i < other->count; i++)
    if (!list_has(list, other->items[i]))
      list_add(list, other->items[i]);
}

bool list_remove(struct list *list, const void *item) {
  size_t at = index_of(list, item);
  if (at == list->count)
    return false;
  memmove((void *)&list->items[at], (void *)&list->items[at + 1],
          (--list->count - at) * sizeof item);
  return true;
}

void list_clear(struct list *list) {
  free((void *)list->items);
  *list = (struct list){0};
}

static int compare_keys(const void *a, const void *b) {
  uintptr_t left = (uintptr_t)((const struct pair *)a)->key;
  uintptr_t right = (uintptr_t)((const struct pair *)b)->key;
  return (left > right) - (left < right);
}

static struct pair *find_pair(const struct map *map, const void *key) {
  struct pair **found = (struct pair **)tfind(&(struct pair){key, NULL}, &map->root, compare_keys);
  return found ? *found : NULL;
}

void map_put(struct map *map, const void *key, void *value) {
  struct pair *pair = find_pair(map, key);
  if (!pair) {
    pair = allocate(sizeof *pair);
    pair->key = key;
    if (!tsearch(pair, &map->root, compare_keys))
      stop_for_memory();
  }
  pair->value = value;
}

void *map_get(const struct map *map, const void *key) {
  const struct pair *pair = find_pair(map, key);
  return pair ? pair->value : NULL;
}

void map_remove(struct map *map, const void *key) {
  struct pair *pair = find_pair(map, key);
  if (pair)
    tdelete(pair, &map->root, compare_keys);
  free(pair);
}

void *map_any(const struct map *map) {
  return map->root ? (*(struct pair **)map->root)->value : NULL;
}
