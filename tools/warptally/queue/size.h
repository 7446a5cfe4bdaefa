// Sizes as people type them: 2G, 2 GiB, 2gb, 1.5Gi. Every unit is a power of 1024.
#ifndef WARPTALLY_QUEUE_SIZE_H
#define WARPTALLY_QUEUE_SIZE_H

#include "support/arena.h"
#include <stdint.h>

struct typed_size {
  size_t length; // Zero if the text starts with no size, as `2mm` or `2>errors` do.
  uint64_t bytes;
  const char *problem; // Null, or why what was meant as a size is none.
};

struct typed_size read_size(struct arena *arena, const char *text);

// The bytes of blanks at the start of the text, of which a no-break space is one too.
size_t count_blanks(const char *text);

#endif
