// What the findings do not cover: counts that are never judged, and what was not measured.
#include "output/page.h"

#include "support/units.h"
#include <inttypes.h>

struct gap {
  const struct kernel *kernel;
  const struct unmeasured *entry;
  double weight; // Roughly, its share of the run.
  size_t order;
};

// Names the line that has most of something that is counted but never a finding.
static void write_aside(const struct page *page, const char *title, const char *unit,
                        uint64_t (*amount_of)(const struct line *)) {
  const struct line *most = NULL;
  size_t lines = 0;
  double total = 0;
  bool is_estimate = false;
  EACH(kernel, page->report->kernels) {
    EACH(line, (*kernel)->lines) {
      if (!amount_of(line))
        continue;
      lines++;
      total += (double)amount_of(line);
      is_estimate |= counts_are_estimates(*kernel);
      most = !most || amount_of(line) > amount_of(most) ? line : most;
    }
  }
  if (!most)
    return;
  put_cell(&page->terminal, STYLE_BOLD, title, UNLIMITED);
  fprintf(page->out, ": %s%s %s", is_estimate ? "about " : "",
          format_count(round_to_count(total)).text, unit);
  if (lines > 1)
    fprintf(page->out, " on %zu lines%s", lines, most->place.file ? ", most" : "");
  if (most->place.file) {
    fputs(" at ", page->out);
    put_place(page, &most->place);
  }
  fputc('\n', page->out);
}

static uint64_t local_requests(const struct line *line) {
  return line_traffic(line, SPACE_LOCAL).requests;
}

static uint64_t constant_requests(const struct line *line) {
  return line_traffic(line, SPACE_CONSTANT).requests;
}

static uint64_t selects(const struct line *line) {
  return line->predicated;
}

static const char *describe_share(struct arena *arena, const char *before, struct share share,
                                  const char *after) {
  if (share.fraction <= 0)
    return "";
  const char *doubt = share.is_estimate ? "about " : "";
  struct figure percent = format_percent(share.fraction, 1);
  return arena_printf(arena, "%s%s%s%s", before,
                      share.is_lower_bound && *percent.text != '<' ? "at least " : doubt,
                      percent.text, after);
}

const char *describe_unmeasured(struct arena *arena, const struct kernel *kernel,
                                const struct unmeasured *entry) {
  if (entry->launches)
    return arena_printf(arena, "%" PRIu64 " launch%s: %s%s", entry->launches,
                        entry->launches == 1 ? "" : "es", entry->reason,
                        describe_share(arena, " (", entry->time_share, " of GPU time)"));
  if (!entry->executions)
    return entry->reason;
  return arena_printf(
      arena, "%s (%s%s execution%s%s%s)", entry->reason,
      counts_are_estimates(kernel) ? "about " : "", format_count(entry->executions).text,
      entry->executions == 1 ? "" : "s",
      describe_share(arena, ", ", entry->memory_share, " of its memory instructions"),
      describe_share(arena, "; the kernel takes ", kernel->time_share, " of GPU time"));
}

// Without times, a kernel's launches come before a part of one.
static double weight_of(const struct kernel *kernel, const struct unmeasured *entry) {
  double of_kernel = entry->launches ? 1 : entry->memory_share.fraction;
  if (!kernel->has_time)
    return of_kernel;
  return entry->launches ? entry->time_share.fraction : of_kernel * kernel->time_share.fraction;
}

static int compare_gaps(const void *a, const void *b) {
  const struct gap *left = a;
  const struct gap *right = b;
  if (left->weight != right->weight)
    return left->weight > right->weight ? -1 : 1;
  return (left->order > right->order) - (left->order < right->order);
}

static void write_gap(const struct page *page, const struct gap *gap) {
  fputs("  ", page->out);
  put_text(&page->terminal, gap->kernel->name, width_for(page, NAME_WIDTH));
  fputs(", ", page->out);
  if (gap->entry->place.file) {
    put_place(page, &gap->entry->place);
    fputs(": ", page->out);
  }
  write_line(page, STYLE_PLAIN, describe_unmeasured(page->arena, gap->kernel, gap->entry));
}

static void write_unmeasured(const struct page *page) {
  LIST(struct gap) gaps = {0};
  size_t timed = 0;
  EACH(kernel, page->report->kernels) {
    EACH(entry, (*kernel)->unmeasured) {
      struct gap gap = {*kernel, entry, weight_of(*kernel, entry), gaps.count};
      *APPEND(page->arena, gaps) = gap;
      timed += entry->time_share.fraction > 0;
    }
  }
  if (!gaps.count)
    return;
  SORT(gaps, compare_gaps);
  put_cell(&page->terminal, STYLE_BOLD, "Not measured:", UNLIMITED);
  if (timed > 1)
    fputs(describe_share(page->arena, " launches that take ", page->report->uncounted_share,
                         timed < gaps.count ? " of GPU time, and more" : " of GPU time"),
          page->out);
  fputc('\n', page->out);
  size_t shown = shown_of(page, gaps.count, SHOWN_UNMEASURED);
  for (size_t i = 0; i < shown; i++)
    write_gap(page, &gaps.items[i]);
  write_rest(page, gaps.count - shown);
}

void write_coverage(const struct page *page) {
  write_aside(page, "Accesses to local memory", "requests", local_requests);
  write_aside(page, "Accesses to constant memory", "requests", constant_requests);
  write_aside(page, "Conditions that are predicated, so every lane runs both sides", "executions",
              selects);
  write_unmeasured(page);
}
