// Pieces of text, and a table that they index.
#ifndef WARPTALLY_CPU_PTX_NAMES_H
#define WARPTALLY_CPU_PTX_NAMES_H

#include "cpu/ptx/pool.h"
#include <stdbool.h>
#include <string.h>

struct span {
  const char *text;
  size_t length;
};

// For "%.*s".
#define SPAN_ARGUMENTS(span) (int)((span).length < 120 ? (span).length : 120), (span).text

static inline struct span span_of(const char *text) {
  return (struct span){text, strlen(text)};
}

static inline bool span_is(struct span span, const char *text) {
  return strlen(text) == span.length && (!span.length || !memcmp(span.text, text, span.length));
}

static inline bool span_starts_with(struct span span, const char *prefix) {
  return span.length >= strlen(prefix) && !memcmp(span.text, prefix, strlen(prefix));
}

// The position of a word in a list with spaces between its words, or -1.
int span_index(struct span word, const char *list);

struct names {
  struct name_entry *entries;
  uint32_t count;
  uint32_t capacity;
};

// For a table of pointers. The variable that holds the pointer must last as long as the table.
#define ADDRESS_AS_NAME(pointer) ((struct span){(const char *)&(pointer), sizeof(void *)})

// Null if the name is not there.
void *names_get(const struct names *names, struct span name);
// Adds or replaces. The name's text must last as long as the table.
void names_put(struct pool *pool, struct names *names, struct span name, void *value);

#endif
