// Each kernel's hardware figures, section by section, and its most-stalled lines.
#include "output/stalls.h"

#include "output/figure_words.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

enum {
  LABEL_WIDTH = 36,
  VALUE_WIDTH = 10,
  STALLED_LINES = 5,
  REASON_WIDTH = 20,
  SOURCE_WIDTH = 48
};

static const char *plural(uint64_t count, const char *ending) {
  return count == 1 ? "" : ending;
}

static void write_shape(const struct page *page, const struct kernel *kernel) {
  const struct hardware *hardware = &kernel->hardware;
  fprintf(page->out, "  One launch with %s",
          describe_shape(page->arena, hardware->grid_log2, hardware->block_threads));
  if (hardware->shapes > 1)
    fprintf(page->out, ", as %" PRIu64 " of its %" PRIu64 " had", hardware->shape_launches,
            kernel->launches);
  if (hardware->profiled_launches > 1)
    fprintf(page->out, "; counters are the median of %" PRIu64, hardware->profiled_launches);
  else if (hardware->profiled_launches)
    fputs("; counters were read for 1", page->out);
  fputc('\n', page->out);
  if (hardware->is_lesser_shape)
    write_line(page, STYLE_ALERT,
               "  Another shape takes more of its time, but was not among the launches profiled");
}

static struct figure format_time(double nanoseconds) {
  return format_duration(round_to_count(nanoseconds));
}

static void write_time(const struct page *page, const struct launch_time *time) {
  static const char *const sources[TIME_SOURCES] = {"", " in a further run",
                                                    " while counters were read"};
  if (!time->launches) {
    fputs("  No untouched launch was timed\n", page->out);
    return;
  }
  fprintf(page->out, "  %" PRIu64 " untouched launch%s took %s%s", time->launches,
          plural(time->launches, "es"), format_time(time->mean_ns).text,
          time->launches == 1 ? "" : " each");
  fputs(sources[time->source], page->out);
  if (time->has_range && time->launches > 1)
    fprintf(page->out, ", from %s to %s", format_time(time->least_ns).text,
            format_time(time->most_ns).text);
  if (time->has_spread)
    fprintf(page->out, ", standard deviation %s", format_time(time->spread_ns).text);
  fputc('\n', page->out);
}

static void write_verdict(const struct page *page, const struct kernel *kernel) {
  struct verdict verdict = kernel->hardware.verdict;
  if (verdict.bound)
    write_line(page, STYLE_ADVICE,
               arena_printf(page->arena, "  Bound by %s: %s", bound_names[verdict.bound],
                            verdict.evidence));
  else if (verdict.evidence)
    fprintf(page->out, "  No verdict: %s\n", verdict.evidence);
  struct measurement roof = kernel_figure(kernel, ROW_ROOF);
  struct measurement intensity = kernel_figure(kernel, ROW_INTENSITY);
  if (!roof.is_measured)
    return;
  fprintf(page->out, "  Roofline: %s FLOP/s",
          format_amount(kernel_figure(kernel, ROW_FLOPS).value).text);
  if (intensity.is_measured)
    fprintf(page->out, " at %s FLOP a byte of DRAM traffic", format_amount(intensity.value).text);
  fprintf(page->out, ", %s of the roof\n", format_percent(roof.value, 100).text);
}

static void write_figure(const struct page *page, struct figure_words words) {
  fputs("    ", page->out);
  size_t width = put_text(&page->terminal, words.label, LONGEST_LINE);
  fprintf(page->out, "%*s %*s%s%s\n", width < LABEL_WIDTH ? (int)(LABEL_WIDTH - width) : 0, "",
          VALUE_WIDTH, words.value, *words.unit ? " " : "", words.unit);
}

static void write_figures(const struct page *page, const struct kernel *kernel) {
  const char *last = "";
  EACH(figure, kernel->hardware.figures) {
    struct figure_words words = describe_figure(page->arena, figure);
    if (strcmp(words.section, last) != 0)
      write_line(page, STYLE_DIM, arena_printf(page->arena, "  %s", words.section));
    last = words.section;
    write_figure(page, words);
  }
}

static void write_stalled_line(const struct page *page, const struct kernel *kernel,
                               const struct line *line) {
  fprintf(page->out, "    %5s ", describe_stall_share(page->arena, kernel, line));
  put_cell(&page->terminal, STYLE_PLAIN, main_stall(stalls_of(kernel, line))->reason, REASON_WIDTH);
  fputc(' ', page->out);
  put_place(page, &line->place);
  if (line->place.text) {
    fputs(" | ", page->out);
    put_text(&page->terminal, line->place.text + strspn(line->place.text, " \t"), SOURCE_WIDTH);
  }
  fputc('\n', page->out);
}

static void write_stalls(const struct page *page, const struct kernel *kernel) {
  if (!kernel->samples.total)
    return;
  write_line(page, STYLE_DIM,
             arena_printf(page->arena, "  Stalls by line, of all launches: %s",
                          describe_samples(page->arena, kernel)));
  const struct line *lines[STALLED_LINES];
  size_t count = has_enough_samples(kernel) ? most_stalled_lines(kernel, lines, STALLED_LINES) : 0;
  for (size_t i = 0; i < count; i++)
    write_stalled_line(page, kernel, lines[i]);
}

static void write_kernel(const struct page *page, const struct kernel *kernel) {
  fputc('\n', page->out);
  write_line(page, STYLE_BOLD, kernel->signature);
  if (!kernel->hardware.shapes) {
    fputs("  No launch was recorded\n", page->out);
    return;
  }
  write_shape(page, kernel);
  write_time(page, &kernel->hardware.time);
  write_verdict(page, kernel);
  write_figures(page, kernel);
  write_stalls(page, kernel);
}

static const char *describe_missing(const struct report *report) {
  if (report->is_simulated && !report->is_mixed)
    return "These figures are simulated. The rest take a GPU, and `warptally run --metrics full`.";
  bool has_full_set = false;
  size_t unprofiled = 0;
  EACH(kernel, report->kernels) {
    has_full_set |= kernel_figure(*kernel, ROW_COMPUTE).is_measured &&
                    kernel_figure(*kernel, ROW_ISSUED).is_measured;
    unprofiled += !(*kernel)->hardware.profiled_launches;
  }
  if (unprofiled == report->kernels.count)
    return "No counters were read. `warptally run --metrics basic` reads the main ones, and `full` "
           "all.";
  if (!has_full_set)
    return "A figure that is not shown was not measured; `warptally run --metrics full` gives all.";
  return unprofiled ? "Some kernels were not profiled; those in graphs never are." : NULL;
}

void write_hardware(struct arena *arena, const struct report *report, FILE *out,
                    struct text_options options) {
  struct page page = page_for(arena, report, out, options);
  write_heading(&page);
  size_t shown = shown_of(&page, report->kernels.count, SHOWN_KERNELS);
  for (size_t i = 0; i < shown; i++)
    write_kernel(&page, report->kernels.items[i]);
  const char *missing = describe_missing(report);
  if (shown < report->kernels.count || missing)
    fputc('\n', out);
  write_rest(&page, report->kernels.count - shown);
  if (missing)
    write_line(&page, STYLE_PLAIN, missing);
}
