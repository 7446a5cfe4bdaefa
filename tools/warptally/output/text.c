// The summary: kernels, findings, memory, and what was not measured.
#include "output/page.h"

#include "output/finding_text.h"
#include "output/memory.h"
#include "output/metrics.h"
#include "output/program.h"
#include "output/stalls.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

static bool shows_times(const struct page *page) {
  return !page->report->is_simulated || page->report->is_mixed;
}

static const char *describe_precision(const struct page *page, const struct kernel *kernel) {
  if (kernel->margins)
    return describe_margin(page, relative_margin(kernel));
  if (counts_are_estimates(kernel))
    return "unknown";
  return kernel->counted_launches ? "exact" : "-";
}

static void write_kernel(const struct page *page, const struct kernel *kernel, size_t name_width,
                         bool shows_margins) {
  struct figure none = {"-"};
  put_name(page, kernel->name, name_width);
  const char *time = kernel->has_time
                         ? arena_printf(page->arena, "%s%s", kernel->time_is_estimate ? "~" : "",
                                        format_duration(kernel->time_ns).text)
                         : none.text;
  if (shows_times(page))
    fprintf(
        page->out, " %9s%c %5s", time, kernel->time_has_probes ? '*' : ' ',
        (kernel->has_time ? format_percent((double)kernel->time_ns, page->report->time_ns) : none)
            .text);
  fprintf(page->out, " %9s %8s", format_count(kernel->launches).text,
          arena_printf(page->arena, "%s%s", kernel->counts_are_sass ? "^" : "",
                       format_count(kernel->counted_launches).text));
  if (shows_margins)
    fprintf(page->out, "%*s", MARGIN_WIDTH, describe_precision(page, kernel));
  fprintf(page->out, " %10s %10s\n",
          (kernel->registers ? format_count(kernel->registers) : none).text,
          (kernel->occupancy > 0 ? format_percent(kernel->occupancy, 1) : none).text);
}

static const char *describe_scaling(const struct report *report, bool has_margins) {
  if (has_margins)
    return "  counts are scaled from a sample, and right to within the margin with 95% confidence";
  if (report->is_sampled)
    return "  counts are scaled from a sample, and have no interval; --exact counts every launch";
  return "  counts are scaled to the launches that could not be counted, and have no interval";
}

static void write_kernels(const struct page *page) {
  const struct report *report = page->report;
  size_t shown = shown_of(page, report->kernels.count, SHOWN_KERNELS);
  size_t name_width = width_of_names(page, "kernel");

  bool has_estimates = false;
  bool has_probes = false;
  bool has_samples = false;
  bool has_margins = false;
  bool has_sass = false;
  for (size_t i = 0; i < shown; i++) {
    const struct kernel *kernel = report->kernels.items[i];
    has_estimates |= kernel->has_time && kernel->time_is_estimate;
    has_probes |= kernel->time_has_probes;
    has_samples |= counts_are_estimates(kernel) && !kernel->counts_are_sass;
    has_sass |= kernel->counts_are_sass;
    has_margins |= kernel->margins != NULL;
  }
  if (has_margins && shows_times(page) && name_width > width_for(page, NAME_WIDTH - MARGIN_WIDTH))
    name_width = NAME_WIDTH - MARGIN_WIDTH;

  fputc('\n', page->out);
  const char *times = shows_times(page) ? arena_printf(page->arena, " %9s  %5s",
                                                       metrics[METRIC_TIME].label, "share")
                                        : "";
  write_line(page, STYLE_BOLD,
             arena_printf(page->arena, "%-*s%s %9s %8s%*s %10s %10s", (int)name_width, "kernel",
                          times, metrics[METRIC_LAUNCHES].label,
                          metrics[METRIC_COUNTED_LAUNCHES].label, has_margins ? MARGIN_WIDTH : 0,
                          has_margins ? metrics[METRIC_RELATIVE_MARGIN].label : "",
                          metrics[METRIC_REGISTERS].label, metrics[METRIC_OCCUPANCY].label));
  for (size_t i = 0; i < shown; i++)
    write_kernel(page, report->kernels.items[i], name_width, has_margins);
  write_rest(page, report->kernels.count - shown);
  if (has_estimates || has_probes)
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "%s%s",
                            has_estimates ? "  ~ estimated from the launches that were timed" : "",
                            has_probes ? "  * timed with probes, so too high" : ""));
  if (has_samples)
    write_line(page, STYLE_DIM, describe_scaling(report, has_margins));
  if (has_sass)
    write_line(page, STYLE_DIM,
               "  ^ by SASS metrics, and scaled to any other launches; divergence and contention "
               "are not judged");
}

static const char *describe_place(struct arena *arena, const struct place *place) {
  return place->file ? arena_printf(arena, "%s:%u: ", place->file, place->line) : "(no line): ";
}

// Findings stay in order of value, so a kernel's name comes again if another has come between.
static bool needs_heading(const struct finding *finding, const struct finding *before) {
  if (!before)
    return finding->kernel || finding->doubt;
  if (!finding->kernel)
    return before->kernel || finding->doubt != before->doubt;
  return finding->kernel != before->kernel || finding_is_uncertain(finding) ||
         finding_is_uncertain(before) ||
         finding_is_estimate(finding) != finding_is_estimate(before);
}

static void write_findings(const struct page *page) {
  const struct report *report = page->report;
  size_t shown = shown_of(page, report->findings.count, SHOWN_FINDINGS);
  fputc('\n', page->out);
  for (size_t i = 0; i < shown; i++) {
    const struct finding *finding = &report->findings.items[i];
    if (needs_heading(finding, i ? finding - 1 : NULL)) {
      const struct kernel *current = finding->kernel;
      set_style(&page->terminal, STYLE_DIM);
      fputs(current ? "In kernel " : "In host code", page->out);
      put_text(&page->terminal, current ? current->name : "", width_for(page, NAME_WIDTH));
      write_line(page, STYLE_DIM, arena_printf(page->arena, "%s:", describe_origin(page, finding)));
    }
    write_finding(page, finding);
    write_brief_estimate(page, finding);
  }
  write_rest(page, report->findings.count - shown);
  if (shown)
    return;
  size_t counted = 0;
  size_t sampled = 0;
  EACH(kernel, report->kernels) {
    counted += (*kernel)->counted_launches > 0;
    sampled += counts_are_estimates(*kernel);
  }
  if (counted)
    fprintf(page->out, "No findings in %s %zu kernel%s that %s counted.\n",
            sampled ? "a sample of the launches of the" : "the", counted, counted == 1 ? "" : "s",
            counted == 1 ? "was" : "were");
  else
    fputs("No findings can be made in kernels without counts.\n", page->out);
}

static void put_device_peaks(const struct page *page) {
  const struct used_device *fullest = NULL;
  EACH(used, page->report->devices)
    if ((*used)->has_peak && (!fullest || (*used)->peak_bytes > fullest->peak_bytes))
      fullest = *used;
  fputs(" on all devices together", page->out);
  if (fullest)
    fprintf(page->out, ", and %s on device %" PRIu64 ", the fullest",
            format_bytes(fullest->peak_bytes).text, fullest->device.index);
}

static void write_memory(const struct page *page) {
  const struct report *report = page->report;
  fputc('\n', page->out);
  put_cell(&page->terminal, STYLE_BOLD, "Peak device memory: ", UNLIMITED);
  if (!report->has_peak) {
    fputs("not measured; no allocation was seen\n", page->out);
    return;
  }
  fputs(format_bytes(report->peak_bytes).text, page->out);
  if (report->processes.count > 1)
    fputs(" in one process", page->out);
  if (report->most_devices > 1)
    put_device_peaks(page);
  EACH(calls, report->allocations.list) {
    if ((*calls)->file && strcmp((*calls)->detail, "pinned") != 0) {
      fputs("; the line that allocates most is ", page->out);
      struct place place = place_of_calls(*calls);
      put_place(page, &place);
      fprintf(page->out, " (%s in %" PRIu64 " call%s)", format_bytes((*calls)->bytes).text,
              (*calls)->count, (*calls)->count == 1 ? "" : "s");
      break;
    }
  }
  fputc('\n', page->out);
}

void warn_of_bad_accesses(struct arena *arena, const struct report *report, enum harm most_harm) {
  size_t count = 0;
  EACH(finding, report->findings)
    if (finding->harm && finding->harm <= most_harm && count++ < SHOWN_FINDINGS)
      say("warning: %sin kernel %s: %s; %s", describe_place(arena, &finding->place),
          finding->kernel->name, finding->message, finding->evidence);
  if (count > SHOWN_FINDINGS)
    say("warning: %zu more lines are out of bounds; `warptally report --all` shows them",
        count - SHOWN_FINDINGS);
}

void write_text(struct arena *arena, const struct report *report, FILE *out,
                struct text_options options) {
  struct page page = page_for(arena, report, out, options);
  write_heading(&page);
  if (report->kernels.count)
    write_kernels(&page);
  write_hardware_summary(&page);
  write_imbalance(&page);
  write_findings(&page);
  write_memory(&page);
  write_memory_summary(&page);
  write_program_summary(&page);
  write_coverage(&page);
}
