#include "request.h"

enum { SECTOR = 32, BANKS = 32, WORD = 4, WIDEST = 16 };

struct set {
  uint32_t members[WARP * WIDEST / WORD];
  unsigned size;
};

// Returns whether it is new.
static bool insert(struct set *set, uint32_t member) {
  for (unsigned i = 0; i < set->size; i++)
    if (set->members[i] == member)
      return false;
  set->members[set->size++] = member;
  return true;
}

static unsigned count_lanes(const struct request *request, struct counts *counts) {
  unsigned lanes = __builtin_popcount(request->mask);
  counts->requests++;
  counts->lanes += lanes;
  return lanes;
}

void count_global(const struct request *request, struct counts *counts) {
  unsigned filled = (count_lanes(request, counts) * request->width + SECTOR - 1) / SECTOR;
  struct set sectors = {0};
  for (unsigned lane = 0; lane < WARP; lane++)
    if (has_lane(request->mask, lane))
      insert(&sectors, request->addresses[lane] / SECTOR);
  counts->transactions += sectors.size;
  counts->ideal_transactions += filled < sectors.size ? filled : sectors.size;
}

static void count_group(const struct request *request, unsigned first, unsigned size,
                        struct counts *counts) {
  struct set words = {0};
  unsigned words_in[BANKS] = {0};
  unsigned wavefronts = 0;
  for (unsigned lane = first; lane < first + size; lane++) {
    for (unsigned byte = 0; has_lane(request->mask, lane) && byte < request->width; byte += WORD) {
      uint32_t word = (request->addresses[lane] + byte) / WORD;
      if (insert(&words, word) && ++words_in[word % BANKS] > wavefronts)
        wavefronts++;
    }
  }
  counts->transactions += wavefronts;
  counts->ideal_transactions += wavefronts > 0;
}

static bool partners_agree(const struct request *request, unsigned first, unsigned size,
                           unsigned distance) {
  for (unsigned lane = first; lane < first + size; lane++)
    if (has_lane(request->mask, lane) && has_lane(request->mask, lane ^ distance) &&
        request->addresses[lane] != request->addresses[lane ^ distance])
      return false;
  return true;
}

void count_shared(const struct request *request, bool is_load, struct counts *counts) {
  count_lanes(request, counts);
  if (request->width <= WORD) {
    count_group(request, 0, WARP, counts);
    return;
  }
  unsigned group = WARP * WORD / request->width;
  unsigned pair = 2 * group;
  for (unsigned first = 0; first < WARP; first += pair) {
    if (is_load &&
        (partners_agree(request, first, pair, 1) || partners_agree(request, first, pair, 2))) {
      count_group(request, first, pair, counts);
    } else {
      count_group(request, first, group, counts);
      count_group(request, first + group, group, counts);
    }
  }
}

// The most lanes of a group whose addresses are the same modulo `period`.
static unsigned most_alike(const struct request *request, unsigned first, unsigned size,
                           uint64_t period) {
  unsigned most = 0;
  for (unsigned lane = first; lane < first + size; lane++) {
    unsigned alike = 0;
    for (unsigned other = first; has_lane(request->mask, lane) && other < first + size; other++)
      alike += has_lane(request->mask, other) &&
               request->addresses[other] % period == request->addresses[lane] % period;
    most = alike > most ? alike : most;
  }
  return most;
}

void count_shared_atomic(const struct request *request, bool is_exchange, struct counts *counts) {
  count_lanes(request, counts);
  uint64_t passes = request->width > WORD && !is_exchange ? 3 : 1;
  unsigned group = WARP * WORD / request->width;
  for (unsigned first = 0; first < WARP; first += group) {
    counts->transactions += passes * most_alike(request, first, group, (uint64_t)BANKS * WORD);
    counts->ideal_transactions += passes * most_alike(request, first, group, UINT64_MAX);
  }
}
