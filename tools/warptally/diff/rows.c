// The figures of the whole program, and of a kernel.
#include "diff/steps.h"

#include "memory/memory.h"
#include "output/metrics.h"
#include <string.h>

// The launches of the main shape speak for the spread of all.
struct amount total_time(const struct kernel *kernel) {
  if (!kernel->has_time)
    return (struct amount){0};
  const struct launch_time *launch = &kernel->hardware.time;
  double time = (double)kernel->time_ns;
  struct amount amount = launch->has_spread && launch->mean_ns > 0
                             ? noisy_amount(time, time * launch->spread_ns / launch->mean_ns)
                             : exact_amount(time);
  amount.is_estimate = kernel->time_is_estimate;
  amount.probed_share = kernel->time_has_probes;
  return amount;
}

// Kernels are slowed by the same causes, so their spreads add in full.
static struct amount program_time(const struct report *report, size_t *untimed) {
  struct amount sum = {0};
  double probed = 0;
  EACH(kernel, report->kernels) {
    struct amount own = total_time(*kernel);
    *untimed += !own.is_measured;
    sum.is_measured |= own.is_measured;
    sum.is_estimate |= own.is_estimate;
    sum.has_noise |= own.has_noise;
    sum.value += own.value;
    sum.low += own.low;
    sum.high += own.high;
    probed += own.probed_share * own.value;
  }
  sum.probed_share = probed > 0 ? probed / sum.value : 0;
  return sum;
}

static struct change change_in(enum metric_id id, const char *label, enum form form) {
  return (struct change){
      .label = label, .name = metrics[id].tag, .unit = metrics[id].unit, .form = form};
}

static void add_row(struct arena *arena, changes *rows, struct change change) {
  settle(&change);
  if (change.sides[OLD].is_measured || change.sides[NEW].is_measured)
    *APPEND(arena, *rows) = change;
}

static void compare_late_bytes(const struct differ *differ) {
  struct change late = {
      .label = "Memory Freed Late", .name = "late_bytes", .unit = "bytes", .form = FORM_BYTES};
  bool has_any = false;
  for (enum side side = OLD; side < SIDES; side++) {
    const struct memory *memory = differ->diff->reports[side]->memory;
    if (!memory || !memory->is_judged)
      continue;
    late.sides[side] = exact_amount((double)memory->late_bytes);
    has_any |= memory->late_bytes > 0;
  }
  if (has_any)
    add_row(differ->arena, &differ->diff->program, late);
}

void compare_program(const struct differ *differ) {
  struct diff *diff = differ->diff;
  struct change time = change_in(METRIC_TIME, "Kernel Time", FORM_TIME);
  struct change launches = change_in(METRIC_LAUNCHES, "Launches", FORM_COUNT);
  struct change peak = {
      .label = "Peak Device Memory", .name = "peak_bytes", .unit = "bytes", .form = FORM_BYTES};
  size_t untimed[SIDES] = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    const struct report *report = diff->reports[side];
    time.sides[side] = program_time(report, &untimed[side]);
    double count = 0;
    EACH(kernel, report->kernels)
      count += (double)(*kernel)->launches;
    launches.sides[side] = exact_amount(count);
    if (report->has_peak)
      peak.sides[side] = exact_amount((double)report->peak_bytes);
  }
  add_row(differ->arena, &diff->program, time);
  if (untimed[OLD] != untimed[NEW] && time.sides[OLD].is_measured && time.sides[NEW].is_measured)
    diff->program.items[0].outcome = OUTCOME_INCOMPARABLE;
  add_row(differ->arena, &diff->program, launches);
  add_row(differ->arena, &diff->program, peak);
  compare_late_bytes(differ);
}

static struct amount amount_of(struct measurement measurement) {
  struct amount amount = exact_amount(measurement.value);
  amount.is_measured = measurement.is_measured;
  amount.is_estimate = measurement.is_estimate;
  return amount;
}

// The launches' own times come before the counter's, since only they have a spread.
static struct amount duration_of(const struct kernel *kernel) {
  const struct launch_time *launch = &kernel->hardware.time;
  if (launch->has_spread)
    return noisy_amount(launch->mean_ns, launch->spread_ns);
  return launch->launches ? exact_amount(launch->mean_ns)
                          : amount_of(kernel_figure(kernel, ROW_DURATION));
}

// Figures come in the table's order, so each side's are gone through once.
static void add_table_rows(struct arena *arena, const struct kernel_pair *pair, changes *rows) {
  size_t next[SIDES] = {0};
  for (const struct hardware_row *row = hardware_rows; row < hardware_rows + hardware_row_count;
       row++) {
    struct change change = {row->section, row->label, row->name, row->unit, .form = row->form};
    for (enum side side = OLD; side < SIDES; side++) {
      const struct hardware *hardware = &pair->kernels[side]->hardware;
      if (next[side] < hardware->figures.count && hardware->figures.items[next[side]].row == row)
        change.sides[side] = amount_of(hardware->figures.items[next[side]++].measurement);
      if (!strcmp(row->name, ROW_DURATION))
        change.sides[side] = duration_of(pair->kernels[side]);
    }
    add_row(arena, rows, change);
  }
}

static void add_other_rows(struct arena *arena, const struct kernel_pair *pair, changes *rows) {
  struct map by_name = {0};
  LIST(struct change *) others = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(figure, pair->kernels[side]->hardware.figures) {
      if (figure->row)
        continue;
      bool is_new = false;
      struct change *change = map_item(arena, &by_name, figure->name, sizeof *change, &is_new);
      if (is_new) {
        *change = (struct change){"Other metrics", .name = figure->name,
                                  .form = strstr(figure->name, ".pct") ? FORM_PERCENT : FORM_COUNT};
        *APPEND(arena, others) = change;
      }
      change->sides[side] = amount_of(figure->measurement);
    }
  }
  EACH(change, others)
    add_row(arena, rows, **change);
}

void compare_figures(const struct differ *differ, struct kernel_pair *pair) {
  struct change launches = change_in(METRIC_LAUNCHES, "Launches", FORM_COUNT);
  pair->time = change_in(METRIC_TIME, "Time of All Launches", FORM_TIME);
  for (enum side side = OLD; side < SIDES; side++) {
    pair->time.sides[side] = total_time(pair->kernels[side]);
    launches.sides[side] = exact_amount((double)pair->kernels[side]->launches);
  }
  settle(&pair->time);
  changes rows = {0};
  add_row(differ->scratch, &rows, pair->time);
  add_row(differ->scratch, &rows, launches);
  add_table_rows(differ->scratch, pair, &rows);
  add_other_rows(differ->scratch, pair, &rows);
  pair->rows = keep_changes(differ->arena, rows);
}
