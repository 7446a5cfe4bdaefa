// What is wrong with a job file, told as it is found.
#ifndef WARPTALLY_QUEUE_MISTAKES_H
#define WARPTALLY_QUEUE_MISTAKES_H

#include "output/terminal.h"

enum { MOST_JOB_MISTAKES = 20 };

struct mistakes {
  const char *path;
  size_t count;
};

static inline bool has_enough(const struct mistakes *mistakes) {
  return mistakes->count >= MOST_JOB_MISTAKES;
}

// A null message is no mistake.
static inline void tell_mistake(struct mistakes *mistakes, size_t line, const char *message) {
  if (message && mistakes->count++ < MOST_JOB_MISTAKES)
    say("%s:%zu: %s", mistakes->path, line, message);
}

#endif
