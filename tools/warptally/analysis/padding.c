// Finds the padding that would spread a shared access over the banks, by trying each on its
// example.
#include "analysis/steps.h"

#include <inttypes.h>
#include <math.h>

enum { WIDEST_BYTES = 16 };
// A shorter step is that between the fields of structs.
enum { SHORTEST_ROW_BYTES = 64, LONGEST_ROW_BYTES = 1 << 18 };

// The most distinct words that one bank would hold, if each row were so many bytes longer.
static int depth_when_padded(const struct example *example, uint64_t size, int64_t row, bool is_run,
                             int64_t pad) {
  int64_t first = (int64_t)example->address[__builtin_ctz(example->mask)];
  uint64_t words[WARP_LANES];
  int depths[WARP_LANES] = {0};
  int deepest = 0;
  for (int lane = 0; lane < WARP_LANES; lane++) {
    int64_t from_first = (int64_t)(example->address[lane] - (uint64_t)first);
    int64_t rows = (int64_t)floor((double)from_first / (double)row + (is_run ? 0 : 0.5));
    words[lane] = (example->address[lane] + (uint64_t)rows * (uint64_t)pad) / WORD_BYTES;
    bool is_new = example->mask >> lane & 1;
    for (int other = 0; other < lane; other++)
      is_new &= !(example->mask >> other & 1) || words[other] != words[lane];
    for (uint64_t word = 0; is_new && word * WORD_BYTES < size; word++)
      deepest =
          (int)larger((uint64_t)deepest, (uint64_t)++depths[(words[lane] + word) % WARP_LANES]);
  }
  return deepest;
}

// From the start of the first run of neighbouring addresses to that of the second; or zero.
static uint64_t distance_of_runs(const struct example *example, uint64_t size) {
  int first = __builtin_ctz(example->mask);
  for (int lane = first + 1; lane < WARP_LANES && example->mask >> lane & 1; lane++)
    if (example->address[lane] - example->address[lane - 1] > size)
      return example->address[lane] - example->address[first];
  return 0;
}

const char *advise_padding(struct arena *arena, const struct site *site,
                           const struct example *example, uint64_t row) {
  bool is_run = !row;
  row = row ? row : distance_of_runs(example, site->size);
  if (row < SHORTEST_ROW_BYTES || row > LONGEST_ROW_BYTES || !site->size ||
      site->size > WIDEST_BYTES)
    return NULL;
  uint64_t unit = larger(site->size, WORD_BYTES);
  uint64_t best = 0;
  int least = depth_when_padded(example, site->size, (int64_t)row, is_run, 0);
  for (uint64_t pad = unit; pad < BANK_ROW_BYTES; pad += unit) {
    int depth = depth_when_padded(example, site->size, (int64_t)row, is_run, (int64_t)pad);
    best = depth < least ? pad : best;
    least = depth < least ? depth : least;
  }
  if (!best)
    return NULL;
  // A wider access may be several elements that the compiler has merged.
  const char *amount = best == site->size && best == WORD_BYTES
                           ? "one element"
                           : arena_printf(arena, "%" PRIu64 " bytes", best);
  return arena_printf(arena, "pad each row by %s, from %" PRIu64 " to %" PRIu64 " bytes", amount,
                      row, row + best);
}
