// A JSON value of a parsed record. Each function takes null, or an item of another kind, and then
// gives null, zero or false.
#ifndef WARPTALLY_PROFILE_ITEM_H
#define WARPTALLY_PROFILE_ITEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum item_kind {
  ITEM_NULL,
  ITEM_FALSE,
  ITEM_TRUE,
  ITEM_INTEGER,
  ITEM_REAL,
  ITEM_STRING,
  ITEM_ARRAY,
  ITEM_OBJECT
};

struct item {
  enum item_kind kind;
  uint32_t count;  // A string's bytes, or the items of an array or an object.
  const char *key; // Null outside objects.
  union {
    int64_t integer;
    double real; // Infinite if it is too large.
    const char *string;
    const struct item *items;
  };
};

static inline bool is_kind(const struct item *item, enum item_kind kind) {
  return item && item->kind == kind;
}

static inline int64_t integer_of(const struct item *item) {
  return is_kind(item, ITEM_INTEGER) ? item->integer : 0;
}

// Of an integer too.
static inline double real_of(const struct item *item) {
  return is_kind(item, ITEM_REAL) ? item->real : (double)integer_of(item);
}

// It ends in a zero byte, and may hold others.
static inline const char *string_of(const struct item *item) {
  return is_kind(item, ITEM_STRING) ? item->string : NULL;
}

// Without is_kind, which the analyzer does not follow from deep callers.
static inline size_t string_length(const struct item *item) {
  return item && item->kind == ITEM_STRING ? item->count : 0;
}

static inline size_t array_length(const struct item *array) {
  return is_kind(array, ITEM_ARRAY) ? array->count : 0;
}

static inline const struct item *element_of(const struct item *array, size_t index) {
  return index < array_length(array) ? &array->items[index] : NULL;
}

static inline size_t member_count(const struct item *object) {
  return is_kind(object, ITEM_OBJECT) ? object->count : 0;
}

// The last one with that key.
const struct item *member_of(const struct item *object, const char *key);

// Continues from `hash`. Blank space and the spelling of strings make no difference.
uint64_t hash_item(uint64_t hash, const struct item *item);

#endif
