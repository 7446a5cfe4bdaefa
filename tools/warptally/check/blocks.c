#include "check/blocks.h"

#include "analysis/shapes.h"
#include "support/units.h"
#include <math.h>

#define LEAST_RUN_SHARE 0.01 // Of all kernels' instructions.
// A launch of fewer warps matters only if they run long, and are much of the run.
#define LEAST_WARPS 8
#define LEAST_SERIAL_INSTRUCTIONS 10000
#define LEAST_SERIAL_SHARE 0.1

static double warps_of_threads(double threads) {
  return fmax(1, ceil(threads / WARP_LANES));
}

struct launch largest_launch(const struct kernel *kernel) {
  struct launch largest = {0};
  EACH(shape, kernel->shapes) {
    double warps = (double)(*shape)->warps / fmax(1, (double)(*shape)->launches);
    double threads = (double)(*shape)->facts.block_threads;
    if (warps > largest.warps || (warps == largest.warps && threads > largest.block_threads))
      largest = (struct launch){warps, threads, warps / warps_of_threads(threads)};
  }
  return largest;
}

double empty_share(const struct kernel *kernel) {
  double empty = 0;
  EACH(shape, kernel->shapes) {
    double threads = (double)(*shape)->facts.block_threads;
    if (threads > 0)
      empty += (double)(*shape)->warps * (1 - threads / WARP_LANES / warps_of_threads(threads));
  }
  return empty / fmax(1, (double)warps_of_kernel(kernel));
}

bool is_helper(const struct gauge *gauge, const struct kernel *kernel) {
  if (largest_launch(kernel).warps >= LEAST_WARPS)
    return kernel->instructions < LEAST_RUN_SHARE * gauge->instructions;
  return kernel->instructions < LEAST_SERIAL_INSTRUCTIONS * (double)kernel->launches ||
         kernel->instructions < LEAST_SERIAL_SHARE * gauge->instructions;
}

struct finding word_empty_lanes(struct arena *arena, const struct kernel *kernel) {
  double threads = largest_launch(kernel).block_threads;
  return (struct finding){
      .kind = "thread-increase",
      .kernel = kernel,
      .place = place_of_launch(kernel),
      .message = arena_printf(arena, "blocks of %.0f thread%s leave %s of the lanes empty", threads,
                              threads == 1 ? "" : "s", format_percent(empty_share(kernel), 1).text),
      .advice = "launch blocks of a multiple of 32 threads"};
}
