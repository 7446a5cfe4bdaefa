#include "cupti/times.h"

#include "cupti/tags.h"
#include "launch/kernels.h"
#include "launch/sums.h"
#include "profile/writer.h"
#include "support/twin_symbol.h"
#include <pthread.h>

struct timing {
  struct sum sum;
  uint32_t owner; // The kernel, even if that was found out only later.
  uint32_t registers;
  struct {
    uint64_t launches;
    uint64_t time_ns;
  } untouched, probed;
  bool has_changed;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sums timings;

void times_add(const struct kernel_run *run) {
  const char *symbol = untouched_symbol(run->symbol);
  bool is_twin = symbol != run->symbol;
  struct sum_key key = {symbol, run->shape,
                        .kernel = tags_take(run->correlation, symbol, run->shape)};
  pthread_mutex_lock(&lock);
  struct timing *timing = sums_add(&timings, key, run->warps, sizeof *timing);
  if (timing) {
    timing->has_changed = true;
    if (!is_twin)
      timing->registers = run->registers;
    if (run->time_ns) {
      (is_twin ? &timing->probed : &timing->untouched)->launches++;
      (is_twin ? &timing->probed : &timing->untouched)->time_ns += run->time_ns;
    }
  }
  pthread_mutex_unlock(&lock);
}

static void write_timing(const struct timing *timing) {
  const struct sum *sum = &timing->sum;
  record_begin("times");
  record_number("id", sum->id);
  record_string("symbol", sum->key.symbol);
  if (timing->owner)
    record_number("kernel", timing->owner);
  record_number("grid_log2", sum->key.shape.grid_log2);
  record_number("block_threads", sum->key.shape.block_threads);
  record_number("launches", sum->launches);
  record_number("warps", sum->warps);
  if (timing->registers)
    record_number("registers", timing->registers);
  record_number("untouched", timing->untouched.launches);
  record_number("untouched_ns", timing->untouched.time_ns);
  record_number("probed", timing->probed.launches);
  record_number("probed_ns", timing->probed.time_ns);
  record_end();
}

void times_write(void) {
  pthread_mutex_lock(&lock);
  for (struct sum *sum = timings.newest; sum; sum = sum->next) {
    struct timing *timing = (struct timing *)sum;
    if (!timing->owner) {
      timing->owner =
          sum->key.kernel ? (uint32_t)sum->key.kernel : kernel_of_untagged_times(sum->key.symbol);
      timing->has_changed |= timing->owner != 0;
    }
    if (timing->has_changed)
      write_timing(timing);
    timing->has_changed = false;
  }
  pthread_mutex_unlock(&lock);
}
