// What the runtime and its collecting kernel, probes/collect.c, share.
#ifndef WARPTALLY_LAUNCH_COLLECTION_H
#define WARPTALLY_LAUNCH_COLLECTION_H

#include <stdint.h>

#define COLLECTOR_SYMBOL "__wt_collect"

enum {
  COLLECTOR_THREADS = 256,
  COLLECTOR_LOADS = 16,      // That a thread has under way at once.
  MOST_COLLECTOR_BLOCKS = 8, // Each has a byte of the word that marks the arrival.
};

// The kernel's one parameter. It moves a slot's examples to the host as they are, and its
// rows folded into one. Then the slot is zero. The blocks clear the host's word after the
// slot between them, each its share of the bytes, so none waits for another.
struct collection {
  uint64_t slot;
  uint64_t host;
  uint32_t example_words;
  uint32_t width; // Of a row, which is one or more shards.
  uint32_t rows;
  uint32_t shard_words;
  uint32_t counters; // Of a shard's words. The rest are splits.
};

#endif
