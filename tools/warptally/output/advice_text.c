// What `advise` shows: each edit with its estimate, and why the other kernels have none.
#include "output/finding_text.h"

#include <string.h>

enum { SHOWN_ADVICE = 8, SHOWN_LINES = 8 };

static const char *describe_other_lines(const struct page *page, const struct finding *finding) {
  size_t shown = shown_of(page, finding->places.count, SHOWN_LINES);
  const char *text = NULL;
  for (size_t i = 1; i < shown; i++) {
    const struct place *place = &finding->places.items[i];
    bool is_same_file = !place->file || (place[-1].file && !strcmp(place->file, place[-1].file));
    text = arena_printf(page->arena, "%s %s%s%u",
                        text ? arena_printf(page->arena, "%s,", text) : "it also concerns line",
                        is_same_file ? "" : place->file, is_same_file ? "" : ":", place->line);
  }
  return shown < finding->places.count
             ? arena_printf(page->arena, "%s and %zu more", text, finding->places.count - shown)
             : text;
}

static void write_item(const struct page *page, const struct finding *finding, size_t number) {
  fputc('\n', page->out);
  set_style(&page->terminal, STYLE_BOLD);
  fprintf(page->out, "%zu. ", number);
  put_text(&page->terminal, finding->kernel->name, width_for(page, NAME_WIDTH));
  write_line(page, STYLE_BOLD,
             arena_printf(page->arena, ": %s%s", describe_estimate(page, finding),
                          finding_is_uncertain(finding)
                              ? "; its counts are uncertain, so confirm with --exact"
                              : ""));
  write_finding(page, finding);
  write_note(page, finding, STYLE_PLAIN, describe_other_lines(page, finding));
  write_note(page, finding, finding->changes_results ? STYLE_ALERT : STYLE_PLAIN,
             describe_caveat(page, finding));
  if (finding->estimate.basis)
    write_note(
        page, finding, STYLE_DIM,
        arena_printf(page->arena, "the kernel would then be bound by %s", finding->estimate.limit));
}

// Null for a kernel that was judged in full and has advice.
static const char *describe_silence(struct arena *arena, const struct kernel *kernel,
                                    bool has_advice) {
  if (kernel->not_judged)
    return arena_printf(arena, "%s, since %s", has_advice ? "no estimates" : "not judged",
                        kernel->not_judged);
  if (kernel->basis != BASIS_SAMPLES)
    return arena_printf(arena, "%sit has %s, so its waits were not judged",
                        has_advice ? "" : "nothing in its counts; ",
                        kernel->samples.total ? "too few samples" : "no samples");
  if (has_advice)
    return NULL;
  return kernel->roof ? arena_printf(arena, "at its roof, which is %s", kernel->roof)
                      : "no rule is sure of a gain of 2%";
}

static void write_about(const struct page *page, const struct kernel *kernel, const char *text,
                        bool is_first) {
  fputs(is_first ? "\n" : "", page->out);
  put_text(&page->terminal, kernel->name, width_for(page, NAME_WIDTH));
  write_line(page, STYLE_PLAIN, arena_printf(page->arena, ": %s", text));
}

static void write_silences(const struct page *page, const struct map *advised) {
  size_t count = 0;
  size_t shown = shown_of(page, page->report->kernels.count, SHOWN_ADVICE);
  bool lacks_samples = false;
  EACH(kernel, page->report->kernels) {
    const char *why =
        describe_silence(page->arena, *kernel, map_get(advised, key_of_pointer(*kernel).text));
    if (!why || count++ >= shown)
      continue;
    write_about(page, *kernel, why, count == 1);
    lacks_samples |= (*kernel)->basis && (*kernel)->basis != BASIS_SAMPLES;
  }
  write_rest(page, count > shown ? count - shown : 0);
  if (lacks_samples)
    write_line(page, STYLE_DIM,
               page->report->is_simulated
                   ? "  samples take a GPU, with permission to read its counters"
                   : "  `warptally run --metrics basic` samples brief kernels too, if the counters "
                     "can be read");
}

static void write_stack_notes(const struct page *page) {
  size_t count = 0;
  size_t shown = shown_of(page, page->report->kernels.count, SHOWN_ADVICE);
  EACH(kernel, page->report->kernels)
    if ((*kernel)->stack_note && count++ < shown)
      write_about(page, *kernel, (*kernel)->stack_note, count == 1);
  write_rest(page, count > shown ? count - shown : 0);
}

void write_advice(struct arena *arena, const struct report *report, FILE *out,
                  struct text_options options) {
  struct page page = page_for(arena, report, out, options);
  page.is_advice = true;
  write_heading(&page);
  struct map advised = {0};
  size_t count = 0;
  size_t shown = shown_of(&page, report->findings.count, SHOWN_ADVICE);
  EACH(finding, report->findings) {
    if (!finding_is_advice(finding))
      continue;
    map_item(arena, &advised, key_of_pointer(finding->kernel).text, 1, NULL);
    if (count++ < shown)
      write_item(&page, finding, count);
  }
  write_rest(&page, count > shown ? count - shown : 0);
  if (count > advised.count)
    fputs("\nEach estimate is for that edit alone, and those of one kernel do not add up.\n", out);
  if (!count)
    fputs("\nNo advice.\n", out);
  write_silences(&page, &advised);
  write_stack_notes(&page);
}
