// What one request costs, by the definitions in docs/counts.md.
#ifndef WARPTALLY_GENERATED_REQUEST_H
#define WARPTALLY_GENERATED_REQUEST_H

#include "tree.h"

struct request {
  uint32_t mask;
  unsigned width;
  uint32_t addresses[WARP]; // from the start of a well-aligned buffer
};

static inline bool has_lane(uint32_t mask, unsigned lane) {
  return mask >> lane & 1;
}

void count_global(const struct request *request, struct counts *counts);
void count_shared(const struct request *request, bool is_load, struct counts *counts);
void count_shared_atomic(const struct request *request, bool is_exchange, struct counts *counts);

#endif
