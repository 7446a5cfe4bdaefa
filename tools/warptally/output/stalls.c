#include "output/stalls.h"

#include "support/units.h"

enum { SUMMARIZED_KERNELS = 3, REASON_WIDTH = 24 };
// Of a line's samples.
#define NOTABLE_DOUBT 0.1

size_t most_stalled_lines(const struct kernel *kernel, const struct line **lines, size_t room) {
  size_t count = 0;
  EACH(line, kernel->lines) {
    uint64_t stalled = stalls_of(kernel, line)->stalled;
    if (!stalled)
      continue;
    size_t at = count < room ? count++ : room;
    for (; at && stalls_of(kernel, lines[at - 1])->stalled < stalled; at--)
      if (at < room)
        lines[at] = lines[at - 1];
    if (at < room)
      lines[at] = line;
  }
  return count;
}

bool has_doubtful_samples(const struct line *line) {
  return line->approximate_samples &&
         (double)line->approximate_samples >= NOTABLE_DOUBT * (double)line->samples.total;
}

const char *describe_stall_share(struct arena *arena, const struct kernel *kernel,
                                 const struct line *line) {
  return arena_printf(
      arena, "%s%s", has_doubtful_samples(line) ? "~" : "",
      format_percent((double)stalls_of(kernel, line)->stalled, (double)kernel->samples.stalled)
          .text);
}

const char *describe_samples(struct arena *arena, const struct kernel *kernel) {
  uint64_t total = kernel->samples.total;
  const char *count =
      arena_printf(arena, "%s sample%s", format_count(total).text, total == 1 ? "" : "s");
  if (!has_enough_samples(kernel))
    return arena_printf(arena, "%s, too few to say where it stalls", count);
  const char *unplaced = kernel->unplaced_samples.stalled
                             ? arena_printf(arena, "; %s of the stalls have no line",
                                            format_percent((double)kernel->unplaced_samples.stalled,
                                                           (double)kernel->samples.stalled)
                                                .text)
                             : "";
  if (kernel->knows_causes)
    unplaced = "; stalls are shown at the lines that cause them";
  return arena_printf(arena, "%s, %s of them stalled%s", count,
                      format_percent((double)kernel->samples.stalled, (double)total).text,
                      unplaced);
}

// If most stalls have no line, no line speaks for the kernel.
static void put_worst_stall(const struct page *page, const struct kernel *kernel) {
  const struct line *line = NULL;
  const struct stall *stall = main_stall(&kernel->samples);
  if (most_stalled_lines(kernel, &line, 1) &&
      (kernel->knows_causes || kernel->unplaced_samples.stalled <= kernel->samples.stalled / 2)) {
    fprintf(page->out, "%s of stalls %s ", describe_stall_share(page->arena, kernel, line),
            kernel->knows_causes ? "from" : "at");
    put_place(page, &line->place);
    fputs(", most for ", page->out);
    stall = main_stall(stalls_of(kernel, line));
  } else {
    fprintf(page->out, "%s of stalls for ",
            format_percent((double)stall->samples, (double)kernel->samples.stalled).text);
  }
  put_text(&page->terminal, stall->reason, REASON_WIDTH);
}

static bool shows_stalls(const struct kernel *kernel) {
  return has_enough_samples(kernel) && kernel->samples.stalled;
}

static void put_verdict(const struct page *page, const struct kernel *kernel) {
  fprintf(page->out, "bound by %s", bound_names[kernel->hardware.verdict.bound]);
  struct measurement roof = kernel_figure(kernel, ROW_ROOF);
  if (roof.is_measured)
    fprintf(page->out, ", at %s of its roof", format_percent(roof.value, 100).text);
}

static void write_kernel(const struct page *page, const struct kernel *kernel) {
  struct verdict verdict = kernel->hardware.verdict;
  set_style(&page->terminal, STYLE_BOLD);
  put_text(&page->terminal, kernel->name, width_for(page, NAME_WIDTH));
  set_style(&page->terminal, STYLE_PLAIN);
  fputs(": ", page->out);
  if (verdict.bound)
    put_verdict(page, kernel);
  if (shows_stalls(kernel)) {
    fputs(verdict.bound ? "; " : "", page->out);
    put_worst_stall(page, kernel);
  } else if (verdict.bound) {
    fprintf(page->out, " (%s)", verdict.evidence);
  } else {
    fputs(describe_samples(page->arena, kernel), page->out);
  }
  fputc('\n', page->out);
}

void write_hardware_summary(const struct page *page) {
  size_t shown = 0;
  EACH(kernel, page->report->kernels) {
    if (!(*kernel)->hardware.verdict.bound && !(*kernel)->samples.total)
      continue;
    if (!shown++)
      fputc('\n', page->out);
    write_kernel(page, *kernel);
    if (shown == SUMMARIZED_KERNELS && !page->options.show_all)
      return;
  }
}
