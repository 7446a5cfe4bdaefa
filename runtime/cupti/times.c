#include "cupti/times.h"

#include "cupti/activity.h"
#include "launch/kernels.h"
#include "profile/writer.h"
#include "support/twin_symbol.h"
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct timing {
  // The key.
  const char *symbol;
  uint32_t kernel;
  struct shape shape;

  struct timing *next;
  uint32_t id;
  uint32_t owner; // The kernel, even if that was found out only later.
  uint32_t registers;
  uint64_t launches;
  uint64_t warps;
  struct {
    uint64_t launches;
    uint64_t time_ns;
  } untouched, probed;
  bool has_changed;
};

struct tag {
  uint32_t correlation;
  struct namesake namesake;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *timings_by_key;
static struct timing *timings;
static void *tags;

static int compare_numbers(uint64_t left, uint64_t right) {
  return (left > right) - (left < right);
}

static int compare_tags(const void *a, const void *b) {
  const struct tag *left = a;
  const struct tag *right = b;
  int order = compare_numbers(left->correlation, right->correlation);
  if (!order)
    order = compare_numbers(shape_key(left->namesake.shape), shape_key(right->namesake.shape));
  return order ? order : strcmp(left->namesake.symbol, right->namesake.symbol);
}

static int compare_timings(const void *a, const void *b) {
  const struct timing *left = a;
  const struct timing *right = b;
  int order = compare_numbers(shape_key(left->shape), shape_key(right->shape));
  if (!order)
    order = compare_numbers(left->kernel, right->kernel);
  return order ? order : strcmp(left->symbol, right->symbol);
}

void times_tag(uint32_t correlation, const struct namesake *namesake) {
  struct tag *tag = malloc(sizeof *tag);
  if (!tag)
    return;
  *tag = (struct tag){correlation, *namesake};
  pthread_mutex_lock(&lock);
  struct tag **entry = (struct tag **)tsearch(tag, &tags, compare_tags);
  if (entry && *entry != tag) { // Namesakes of one shape in one graph can't be told apart.
    (*entry)->namesake.kernel = 0;
    (*entry)->namesake.runs += namesake->runs;
  }
  if (!entry || *entry != tag)
    free(tag);
  pthread_mutex_unlock(&lock);
}

static uint32_t take_tag(const struct kernel_run *run, const char *symbol) {
  const struct tag key = {run->correlation, {.symbol = symbol, .shape = run->shape}};
  struct tag **entry = (struct tag **)tfind(&key, &tags, compare_tags);
  if (!entry)
    return 0;
  struct tag *tag = *entry;
  uint32_t kernel = tag->namesake.kernel;
  if (!--tag->namesake.runs) {
    tdelete(tag, &tags, compare_tags);
    free(tag);
  }
  return kernel;
}

static struct timing *timing_for(const struct timing *key) {
  struct timing **known = (struct timing **)tfind(key, &timings_by_key, compare_timings);
  if (known)
    return *known;
  size_t symbol_bytes = strlen(key->symbol) + 1;
  struct timing *timing = malloc(sizeof *timing + symbol_bytes);
  if (!timing)
    return NULL;
  *timing = *key;
  timing->symbol = memcpy(timing + 1, key->symbol, symbol_bytes);
  if (!tsearch(timing, &timings_by_key, compare_timings)) {
    free(timing);
    return NULL;
  }
  timing->id = timings ? timings->id + 1 : 1;
  timing->next = timings;
  timings = timing;
  return timing;
}

void times_add(const struct kernel_run *run) {
  const char *symbol = untouched_symbol(run->symbol);
  bool is_twin = symbol != run->symbol;
  pthread_mutex_lock(&lock);
  struct timing *timing = timing_for(
      &(struct timing){.symbol = symbol, .kernel = take_tag(run, symbol), .shape = run->shape});
  if (timing) {
    timing->launches++;
    timing->warps += run->warps;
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
  record_begin("times");
  record_number("id", timing->id);
  record_string("symbol", timing->symbol);
  if (timing->owner)
    record_number("kernel", timing->owner);
  record_number("grid_log2", timing->shape.grid_log2);
  record_number("block_threads", timing->shape.block_threads);
  record_number("launches", timing->launches);
  record_number("warps", timing->warps);
  if (timing->registers)
    record_number("registers", timing->registers);
  record_number("untouched", timing->untouched.launches);
  record_number("untouched_ns", timing->untouched.time_ns);
  record_number("probed", timing->probed.launches);
  record_number("probed_ns", timing->probed.time_ns);
  record_end();
}

void times_write(void) {
  activity_warn_of_loss();
  pthread_mutex_lock(&lock);
  for (struct timing *timing = timings; timing; timing = timing->next) {
    if (!timing->owner) {
      timing->owner = timing->kernel ? timing->kernel : kernel_of_untagged_times(timing->symbol);
      timing->has_changed |= timing->owner != 0;
    }
    if (timing->has_changed)
      write_timing(timing);
    timing->has_changed = false;
  }
  pthread_mutex_unlock(&lock);
}
