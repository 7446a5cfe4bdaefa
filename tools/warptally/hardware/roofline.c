// The figures that are worked out from counters: replays, and the place under the roofline.
#include "hardware/store.h"

#include <math.h>

// With more of the tensor cores' cycles in use, the arithmetic that is counted is not the kernel's.
#define MOST_TENSOR_PERCENT 1.0

// Not a number if it was not measured, and so is whatever is worked out from it.
static double value_of(const struct kernel *kernel, const char *name) {
  struct measurement figure = kernel_figure(kernel, name);
  return figure.is_measured && figure.value >= 0 ? figure.value : NAN;
}

static void add_if_known(struct arena *arena, struct kernel *kernel, const char *name,
                         double value) {
  if (isfinite(value))
    add_figure(arena, kernel, name, value);
}

static double operations(const struct kernel *kernel, const char *adds, const char *multiplies,
                         const char *both) {
  return value_of(kernel, adds) + value_of(kernel, multiplies) + 2 * value_of(kernel, both);
}

struct roofs roofs_of(const struct kernel *kernel) {
  double clock = value_of(kernel, ROW_SM_CLOCK);
  return (struct roofs){2 * value_of(kernel, ROW_PEAK_OF("ffma")) * clock,
                        2 * value_of(kernel, ROW_PEAK_OF("dfma")) * clock,
                        value_of(kernel, ROW_DRAM_PEAK) * value_of(kernel, ROW_DRAM_CLOCK)};
}

static double seconds_at_peak(double amount, double rate) {
  return amount == 0 ? 0 : amount / rate;
}

// The roof is reached if the launch takes no longer than its arithmetic or its traffic must.
static void add_roofline(struct arena *arena, struct kernel *kernel) {
  double singles =
      operations(kernel, ROW_LANES_OF("fadd"), ROW_LANES_OF("fmul"), ROW_LANES_OF("ffma"));
  double doubles =
      operations(kernel, ROW_LANES_OF("dadd"), ROW_LANES_OF("dmul"), ROW_LANES_OF("dfma"));
  double all = singles + doubles;
  if (!(all > 0) || value_of(kernel, ROW_TENSOR) > MOST_TENSOR_PERCENT ||
      value_of(kernel, ROW_LANES_OF("fp16")) > all)
    return;
  double seconds = value_of(kernel, ROW_DURATION) / 1e9;
  double bytes = value_of(kernel, ROW_DRAM_READ) + value_of(kernel, ROW_DRAM_WRITTEN);
  add_if_known(arena, kernel, ROW_FLOPS, all / seconds);
  add_if_known(arena, kernel, ROW_INTENSITY, all / bytes);

  struct roofs roofs = roofs_of(kernel);
  double for_singles = seconds_at_peak(singles, roofs.singles);
  double for_doubles = seconds_at_peak(doubles, roofs.doubles);
  double for_bytes = seconds_at_peak(bytes, roofs.bytes);
  if (isfinite(for_singles + for_doubles + for_bytes))
    add_if_known(arena, kernel, ROW_ROOF,
                 100 * fmax(fmax(for_singles, for_doubles), for_bytes) / seconds);
}

void add_derived_figures(struct arena *arena, struct kernel *kernel) {
  // The two come from different passes, so a kernel without replays can issue a little less.
  double replays = value_of(kernel, ROW_ISSUED) - value_of(kernel, ROW_EXECUTED);
  add_if_known(arena, kernel, ROW_REPLAYS, replays < 0 ? 0 : replays);
  add_roofline(arena, kernel);
}
