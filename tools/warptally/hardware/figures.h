// What the hardware says of a kernel, always of its untouched code.
#ifndef WARPTALLY_HARDWARE_FIGURES_H
#define WARPTALLY_HARDWARE_FIGURES_H

#include "hardware/rows.h"
#include "support/arena.h"
#include <stdbool.h>
#include <stdint.h>

struct kernel;

struct measurement {
  bool is_measured;
  bool is_estimate;
  double value;
};

struct named_figure {
  const char *name;
  const struct hardware_row
      *row; // Null for a metric that was asked for by name and is not in the table.
  struct measurement measurement;
};

enum time_source { TIME_FROM_FIRST_RUN, TIME_FROM_FURTHER_RUN, TIME_FROM_COUNTERS, TIME_SOURCES };

// The duration of one untouched launch.
struct launch_time {
  uint64_t launches; // That were timed; with none, the rest is unknown.
  enum time_source source;
  double mean_ns;
  bool has_range;  // `least_ns` and `most_ns` are known.
  bool has_spread; // It takes two launches.
  double least_ns;
  double most_ns;
  double spread_ns; // The standard deviation.
};

enum bound { BOUND_UNKNOWN, BOUND_MEMORY, BOUND_COMPUTE, BOUND_LATENCY, BOUND_LAUNCH, BOUNDS };

extern const char *const bound_names[BOUNDS];

struct verdict {
  enum bound bound;
  const char *evidence; // Or why the bound is unknown; null without counters.
};

// Of one launch of the kernel's main shape: the one that took the most time.
struct hardware {
  uint64_t grid_log2;
  uint64_t block_threads;
  bool is_lesser_shape; // The main one was not profiled, and this is the longest that was.
  uint64_t shape_launches;
  size_t shapes;              // That the kernel has in all.
  uint64_t profiled_launches; // Of this shape; a counter's figure is their median.
  struct launch_time time;
  LIST(struct named_figure) figures; // Those measured: in the table's order, then others by name.
  struct verdict verdict;
};

// Samples of warps that had one reason not to issue. The reason "selected" is that they did issue.
struct stall {
  const char *reason;
  uint64_t samples;
};

struct samples {
  uint64_t total;
  uint64_t stalled;           // All but those that issued.
  LIST(struct stall) reasons; // The most samples first.
};

// With fewer in a kernel, its lines' shares are not shown.
enum { ENOUGH_SAMPLES = 100 };

struct measurement kernel_figure(const struct kernel *kernel, const char *name);

// The most operations and bytes of DRAM a second, at a launch's clocks. Not numbers where unknown.
struct roofs {
  double singles;
  double doubles;
  double bytes;
};

struct roofs roofs_of(const struct kernel *kernel);

// As "512 to 1023 blocks of 256 threads".
const char *describe_shape(struct arena *arena, uint64_t grid_log2, uint64_t block_threads);

bool is_stall(const char *reason);
// The commonest reason for not issuing, or null.
const struct stall *main_stall(const struct samples *samples);

#endif
