#include "check/alignment.h"

#include "analysis/steps.h"
#include "support/compare.h"
#include "support/units.h"
#include <math.h>

struct runs {
  uint64_t sectors; // That they would fill.
  uint64_t long_ones;
};

static struct runs find_runs(const struct example *example, uint64_t size) {
  uint64_t addresses[WARP_LANES];
  size_t count = 0;
  for (int lane = 0; lane < WARP_LANES; lane++)
    if (example->mask >> lane & 1)
      addresses[count++] = example->address[lane];
  qsort(addresses, count, sizeof *addresses, compare_listed_numbers);
  struct runs runs = {0};
  for (size_t first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && addresses[last + 1] - addresses[last] <= size)
      last++;
    uint64_t bytes = addresses[last] - addresses[first] + size;
    runs.sectors += (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    runs.long_ones += bytes > size;
  }
  return runs;
}

// A run of several elements can cost one sector more than it fills, and a lone element none.
uint64_t transactions_if_aligned(const struct kernel *kernel, const struct site *site) {
  struct traffic traffic = site_traffic(kernel, site);
  const struct example *example = example_of(kernel, site);
  if (site->space != SPACE_GLOBAL || !example || !example->mask)
    return traffic.transactions;
  struct runs runs = find_runs(example, site->size);
  double filled = (double)runs.sectors * (double)traffic.lanes / __builtin_popcount(example->mask);
  double spared = (double)traffic.transactions - (double)runs.long_ones * (double)traffic.requests;
  return smaller(traffic.transactions,
                 larger(round_to_count(fmax(filled, spared)), traffic.ideal_transactions));
}
