// The table that compares ranks.
#include "output/page.h"

#include "output/metrics.h"
#include "support/units.h"

static const char *describe_amount(struct arena *arena, const struct imbalance *imbalance,
                                   double amount) {
  uint64_t whole = round_to_count(amount);
  if (imbalance->measure == MEASURE_WORK || !whole)
    return arena_string(arena, format_count(whole).text);
  return arena_printf(arena, "%s%s%s", imbalance->is_estimate ? "~" : "",
                      format_duration(whole).text, imbalance->has_probes ? "*" : "");
}

static void write_row(const struct page *page, const char *name, size_t name_width,
                      const struct imbalance *imbalance) {
  static const char *const measures[MEASURES] = {"time", "counted work"};
  put_name(page, name, name_width);
  if (!imbalance->is_known) {
    fputs("  not known: neither times nor counts were taken on every rank\n", page->out);
    return;
  }
  fprintf(page->out, " %10s %5u %10s %10s %5u %9.2f  %s\n",
          describe_amount(page->arena, imbalance, imbalance->least.amount), imbalance->least.rank,
          describe_amount(page->arena, imbalance, imbalance->mean),
          describe_amount(page->arena, imbalance, imbalance->most.amount), imbalance->most.rank,
          imbalance->most.amount / imbalance->mean, measures[imbalance->measure]);
}

void write_imbalance(const struct page *page) {
  const struct report *report = page->report;
  if (!report->compares_ranks)
    return;
  static const char title[] = "imbalance between ranks";
  size_t name_width = width_of_names(page, title);
  fputc('\n', page->out);
  write_line(page, STYLE_BOLD,
             arena_printf(page->arena, "%-*s %10s %5s %10s %10s %5s %9s  %s", (int)name_width,
                          title, metrics[METRIC_LEAST].label, metrics[METRIC_LEAST_RANK].label,
                          metrics[METRIC_MEAN].label, metrics[METRIC_MOST].label,
                          metrics[METRIC_MOST_RANK].label, metrics[METRIC_MAX_OVER_MEAN].label,
                          metrics[METRIC_MEASURE].label));
  write_row(page, "all kernels", name_width, &report->imbalance);
  bool has_work = report->imbalance.measure == MEASURE_WORK;
  bool has_probes = report->imbalance.has_probes;
  size_t shown = shown_of(page, report->kernels.count, SHOWN_KERNELS);
  for (size_t i = 0; i < shown; i++) {
    const struct kernel *kernel = report->kernels.items[i];
    write_row(page, kernel->name, name_width, &kernel->imbalance);
    has_work |= kernel->imbalance.measure == MEASURE_WORK;
    has_probes |= kernel->imbalance.has_probes;
  }
  write_rest(page, report->kernels.count - shown);
  if (report->uncompared_ranks)
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "  without %zu rank%s on which nothing was measured",
                            report->uncompared_ranks, report->uncompared_ranks == 1 ? "" : "s"));
  if (has_work)
    write_line(page, STYLE_DIM,
               "  counted work is an estimate of the instructions issued, where times are lacking");
  if (has_probes)
    write_line(page, STYLE_DIM, "  * timed with probes on some rank");
}
