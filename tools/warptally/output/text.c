// The summary: kernels, findings, memory, and what was not measured.
#include "output/output.h"

#include "output/metrics.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

// With these limits the summary takes at most 48 lines, warnings aside.
enum { SHOWN_KERNELS = 6, SHOWN_FINDINGS = 5, SHOWN_UNMEASURED = 3 };
enum { SCREEN_WIDTH = 100, NAME_WIDTH = 40 };

struct page {
  struct arena *arena;
  const struct report *report;
  struct terminal terminal;
  FILE *out;
  bool show_all;
  bool shows_times;
};

static size_t shown_of(const struct page *page, size_t count, size_t limit) {
  return page->show_all || count < limit ? count : limit;
}

static size_t width_for(const struct page *page, size_t limit) {
  return page->show_all ? UNLIMITED : limit;
}

static void write_line(const struct page *page, enum style style, const char *text) {
  put_cell(&page->terminal, style, text, UNLIMITED);
  fputc('\n', page->out);
}

static void write_rest(const struct page *page, size_t hidden) {
  if (hidden)
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "  and %zu more; report --all shows them", hidden));
}

void write_heading(const struct terminal *terminal, const struct report *report,
                   bool skip_runtime_warnings) {
  set_style(terminal, STYLE_BOLD);
  put_text(terminal, report->command, SCREEN_WIDTH / 2);
  set_style(terminal, STYLE_PLAIN);
  if (report->device) {
    fputs(report->is_simulated && !report->is_mixed ? " on a simulated " : " on ", terminal->out);
    put_text(terminal, report->device, UNLIMITED);
  }
  if (report->is_mixed || (report->is_simulated && !report->device))
    fputs(report->is_mixed ? " and on a simulated GPU" : " on a simulated GPU", terminal->out);
  if (report->processes > 1)
    fprintf(terminal->out, ", %zu processes together", report->processes);
  fputc('\n', terminal->out);
  EACH(warning, report->warnings) {
    if (skip_runtime_warnings && warning->is_from_runtime)
      continue;
    put_cell(terminal, STYLE_ALERT, "warning: ", UNLIMITED);
    put_text(terminal, warning->message, UNLIMITED);
    fputc('\n', terminal->out);
  }
}

static void write_kernel(const struct page *page, const struct kernel *kernel, size_t name_width) {
  struct figure none = {"-"};
  put_cell(&page->terminal, STYLE_PLAIN, kernel->name, name_width);
  const char *time = kernel->has_time
                         ? arena_printf(page->arena, "%s%s", kernel->time_is_estimate ? "~" : "",
                                        format_duration(kernel->time_ns).text)
                         : none.text;
  if (page->shows_times)
    fprintf(
        page->out, " %9s%c %5s", time, kernel->time_has_probes ? '*' : ' ',
        (kernel->has_time ? format_percent((double)kernel->time_ns, page->report->time_ns) : none)
            .text);
  fprintf(page->out, " %9s %8s %10s %10s\n", format_count(kernel->launches).text,
          format_count(kernel->counted_launches).text,
          (kernel->registers ? format_count(kernel->registers) : none).text,
          (kernel->occupancy > 0 ? format_percent(kernel->occupancy, 1) : none).text);
}

static void write_kernels(const struct page *page) {
  const struct report *report = page->report;
  size_t shown = shown_of(page, report->kernels.count, SHOWN_KERNELS);
  size_t name_width = strlen("kernel");

  bool has_estimates = false;
  bool has_probes = false;
  for (size_t i = 0; i < shown; i++) {
    const struct kernel *kernel = report->kernels.items[i];
    if (text_width(kernel->name) > name_width)
      name_width = text_width(kernel->name);
    has_estimates |= kernel->has_time && kernel->time_is_estimate;
    has_probes |= kernel->time_has_probes;
  }
  if (name_width > width_for(page, NAME_WIDTH))
    name_width = NAME_WIDTH;

  fputc('\n', page->out);
  const char *times = page->shows_times ? arena_printf(page->arena, " %9s  %5s",
                                                       metrics[METRIC_TIME].label, "share")
                                        : "";
  write_line(page, STYLE_BOLD,
             arena_printf(page->arena, "%-*s%s %9s %8s %10s %10s", (int)name_width, "kernel", times,
                          metrics[METRIC_LAUNCHES].label, metrics[METRIC_COUNTED_LAUNCHES].label,
                          metrics[METRIC_REGISTERS].label, metrics[METRIC_OCCUPANCY].label));
  for (size_t i = 0; i < shown; i++)
    write_kernel(page, report->kernels.items[i], name_width);
  write_rest(page, report->kernels.count - shown);
  if (has_estimates || has_probes)
    write_line(page, STYLE_DIM,
               arena_printf(page->arena, "%s%s",
                            has_estimates ? "  ~ estimated from the launches that were timed" : "",
                            has_probes ? "  * timed with probes, so too high" : ""));
}

static void write_note(const struct page *page, int indent, enum style style, const char *note) {
  if (!note)
    return;
  fprintf(page->out, "%*s = ", indent, "");
  write_line(page, style, note);
}

static const char *describe_origin(const struct page *page, const struct finding *finding) {
  if (!finding_is_estimate(finding))
    return "";
  return arena_printf(page->arena, ", estimated from %" PRIu64 " of %" PRIu64 " launches",
                      finding->kernel->counted_launches, finding->kernel->launches);
}

static const char *describe_place(struct arena *arena, const struct place *place) {
  return place->file ? arena_printf(arena, "%s:%u: ", place->file, place->line) : "(no line): ";
}

static void write_finding(const struct page *page, const struct finding *finding) {
  const struct terminal *terminal = &page->terminal;
  const struct place *place = &finding->place;
  put_cell(terminal, STYLE_BOLD, describe_place(page->arena, place), UNLIMITED);
  size_t title = strcspn(finding->message, ":") + 1;
  put_cell(terminal, STYLE_ALERT, arena_printf(page->arena, "%.*s", (int)title, finding->message),
           UNLIMITED);
  write_line(page, STYLE_PLAIN, finding->message + title);

  int indent = snprintf(NULL, 0, "%5u", place->line);
  if (place->text && *place->text) {
    fprintf(page->out, "%5u | ", place->line);
    put_text(terminal, place->text + strspn(place->text, " \t"), width_for(page, SCREEN_WIDTH - 8));
    fputc('\n', page->out);
  }
  write_note(page, indent, STYLE_PLAIN, finding->evidence);
  write_note(page, indent, STYLE_ADVICE, finding->advice);
}

// Findings stay in order of value, so a kernel's name comes again if another has come between.
static void write_findings(const struct page *page) {
  const struct report *report = page->report;
  size_t shown = shown_of(page, report->findings.count, SHOWN_FINDINGS);
  const struct kernel *current = NULL;
  fputc('\n', page->out);
  for (size_t i = 0; i < shown; i++) {
    const struct finding *finding = &report->findings.items[i];
    if (finding->kernel != current ||
        (i && finding_is_estimate(finding) != finding_is_estimate(finding - 1))) {
      current = finding->kernel;
      set_style(&page->terminal, STYLE_DIM);
      fputs(current ? "In kernel " : "In host code", page->out);
      put_text(&page->terminal, current ? current->name : "", width_for(page, NAME_WIDTH));
      write_line(page, STYLE_DIM, arena_printf(page->arena, "%s:", describe_origin(page, finding)));
    }
    write_finding(page, finding);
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
    fputs("No findings can be made without counts.\n", page->out);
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
  EACH(calls, report->allocations.list) {
    if ((*calls)->file && strcmp((*calls)->detail, "pinned") != 0) {
      fputs("; the line that allocates most is ", page->out);
      put_text(&page->terminal, (*calls)->file, UNLIMITED);
      fprintf(page->out, ":%u (%s in %" PRIu64 " call%s)", (*calls)->line,
              format_bytes((*calls)->bytes).text, (*calls)->count, (*calls)->count == 1 ? "" : "s");
      break;
    }
  }
  fputc('\n', page->out);
}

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
          format_count(total < 1e18 ? (uint64_t)total : (uint64_t)1e18).text, unit);
  if (lines > 1)
    fprintf(page->out, " on %zu lines%s", lines, most->place.file ? ", most" : "");
  write_line(page, STYLE_PLAIN,
             most->place.file
                 ? arena_printf(page->arena, " at %s:%u", most->place.file, most->place.line)
                 : "");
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

const char *describe_unmeasured(struct arena *arena, const struct unmeasured *unmeasured) {
  if (unmeasured->launches)
    return arena_printf(arena, "%" PRIu64 " launch%s: %s", unmeasured->launches,
                        unmeasured->launches == 1 ? "" : "es", unmeasured->reason);
  if (!unmeasured->place.file)
    return unmeasured->reason;
  return arena_printf(arena, "%s:%u: %s", unmeasured->place.file, unmeasured->place.line,
                      unmeasured->reason);
}

static void write_unmeasured(const struct page *page) {
  size_t count = 0;
  EACH(kernel, page->report->kernels) {
    EACH(unmeasured, (*kernel)->unmeasured) {
      if (!count++)
        write_line(page, STYLE_BOLD, "Not measured:");
      if (shown_of(page, count, SHOWN_UNMEASURED) < count)
        continue;
      fputs("  ", page->out);
      put_text(&page->terminal, (*kernel)->name, width_for(page, NAME_WIDTH));
      fputs(", ", page->out);
      write_line(page, STYLE_PLAIN, describe_unmeasured(page->arena, unmeasured));
    }
  }
  write_rest(page, count - shown_of(page, count, SHOWN_UNMEASURED));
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
  struct page page = {arena, report,           terminal_for(out),
                      out,   options.show_all, !report->is_simulated || report->is_mixed};
  write_heading(&page.terminal, report, options.skip_runtime_warnings);
  if (report->kernels.count)
    write_kernels(&page);
  write_findings(&page);
  write_memory(&page);
  write_aside(&page, "Accesses to local memory", "requests", local_requests);
  write_aside(&page, "Accesses to constant memory", "requests", constant_requests);
  write_aside(&page, "Conditions that are predicated, so every lane runs both sides", "executions",
              selects);
  write_unmeasured(&page);
}
