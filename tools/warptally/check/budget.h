// A budget file as it was read. docs/check.md describes the format.
#ifndef WARPTALLY_CHECK_BUDGET_H
#define WARPTALLY_CHECK_BUDGET_H

#include "analysis/report.h"
#include <stdio.h>

enum { MOST_BUDGET_BYTES = 1 << 20, MOST_BUDGET_LINE_BYTES = 4096, MOST_SECTIONS = 1000 };

enum limit_key { LIMIT_SECTORS, LIMIT_WAVEFRONTS, LIMIT_IDLE, LIMIT_PEAK, LIMIT_LEAKS, LIMITS };
#define KERNEL_LIMITS LIMIT_PEAK // Those before it are of a kernel.

// It ends with a null.
extern const char *const limit_names[LIMITS + 1];

struct limit {
  uint32_t line; // Zero if none is set.
  bool is_lifted;
  bool is_multiple; // Of the ideal.
  double value;     // For idle lanes, from 0 to 1.
};

struct section {
  const char *pattern; // As it was written; null for what stands before the first heading.
  uint32_t line;
  struct limit limits[LIMITS];
};

struct budget_mistake {
  uint32_t line; // Zero if it is of the whole file.
  const char *message;
};

struct budget {
  const char *path;
  struct section general;
  LIST(struct section) sections;
  LIST(struct budget_mistake) mistakes; // With any, the rest is of no use.
};

struct budget *read_budget(struct arena *arena, const char *path, FILE *file);

static inline bool is_binding(const struct limit *limit) {
  return limit->line && !limit->is_lifted;
}

// limit.c: fills in all but the line. Null, or what is wrong with the text.
const char *parse_limit(struct arena *arena, enum limit_key key, const char *text,
                        struct limit *limit);
// As "8", "2x the ideal", "20%" or "2.00 GiB".
const char *describe_limit(struct arena *arena, enum limit_key key, const struct limit *limit);

#endif
