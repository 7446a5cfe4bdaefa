#include "output/finding_text.h"

#include "output/memory.h"
#include "output/stalls.h"
#include "source/accepting.h"
#include "support/units.h"
#include <inttypes.h>
#include <string.h>

void write_note(const struct page *page, const struct finding *finding, enum style style,
                const char *note) {
  if (!note)
    return;
  fprintf(page->out, "%*s = ", snprintf(NULL, 0, "%5u", finding->place.line), "");
  write_line(page, style, note);
}

const char *describe_origin(const struct page *page, const struct finding *finding) {
  const char *source = finding_is_from_sass(finding) ? ", by SASS metrics" : "";
  if (finding->doubt)
    return arena_printf(page->arena, " (uncertain: %s)", finding->doubt);
  if (!finding_is_estimate(finding))
    return source;
  const char *doubt = finding_is_uncertain(finding)
                          ? arena_printf(page->arena, " (uncertain, %s; confirm with --exact)",
                                         describe_margin(page, finding->relative_margin))
                          : "";
  return arena_printf(page->arena, "%s, estimated from %" PRIu64 " of %" PRIu64 " launches%s",
                      source, finding->kernel->counted_launches, finding->kernel->launches, doubt);
}

// The samples share a line with the evidence, so that the summary does not grow.
const char *describe_evidence(const struct page *page, const struct finding *finding) {
  if (!finding_has_samples(finding))
    return finding->evidence;
  if (finding->kernel->knows_causes)
    return arena_printf(page->arena, "%s%sthe line causes %s of the kernel's stalls",
                        finding->evidence ? finding->evidence : "", finding->evidence ? "; " : "",
                        describe_stall_share(page->arena, finding->kernel, finding->line));
  return arena_printf(page->arena, "%s%sthe line has %s of the kernel's samples",
                      finding->evidence ? finding->evidence : "", finding->evidence ? "; " : "",
                      format_percent(sample_share_of(finding), 1).text);
}

const char *describe_advice(const struct page *page, const struct finding *finding) {
  const char *early_free = finding->lifetime ? finding->lifetime->early_free : NULL;
  return early_free ? arena_printf(page->arena, "%s; %s", finding->advice, early_free)
                    : finding->advice;
}

const char *describe_acceptance(const struct page *page, const struct finding *finding) {
  const struct acceptance *acceptance = finding->acceptance;
  return acceptance ? arena_printf(page->arena, "accepted in the source: %s",
                                   acceptance->reason ? acceptance->reason : "no reason given")
                    : NULL;
}

const char *describe_lost_line(const struct finding *finding) {
  return finding->is_approximate && !finding->harm
             ? "the optimiser lost a line number here, so the cause may be on a line nearby"
             : NULL;
}

void write_finding(const struct page *page, const struct finding *finding) {
  const struct terminal *terminal = &page->terminal;
  const struct place *place = &finding->place;
  set_style(terminal, STYLE_BOLD);
  if (place->file)
    put_place(page, place);
  fputs(place->file ? ": " : "(no line): ", page->out);
  size_t title = strcspn(finding->message, ":") + 1;
  put_cell(terminal, STYLE_ALERT, arena_printf(page->arena, "%.*s", (int)title, finding->message),
           UNLIMITED);
  write_line(page, STYLE_PLAIN, finding->message + title);

  if (place->text && *place->text) {
    fprintf(page->out, "%5u | ", place->line);
    const char *from = place->text;
    while (from < place->text + LONGEST_LINE && (*from == ' ' || *from == '\t'))
      from++;
    put_source(page, place, from, page->options.show_all ? LONGEST_LINE : SCREEN_WIDTH - 8);
    fputc('\n', page->out);
  }
  write_note(page, finding, STYLE_DIM, describe_acceptance(page, finding));
  write_note(page, finding, STYLE_PLAIN, describe_lost_line(finding));
  write_note(page, finding, STYLE_PLAIN, describe_evidence(page, finding));
  write_note(page, finding, STYLE_ADVICE, describe_advice(page, finding));
}

// With no more digits than it deserves.
static struct figure format_speedup(double speedup) {
  struct figure figure;
  int decimals = (speedup < 9.95) + (speedup < 1.995);
  snprintf(figure.text, sizeof figure.text, "%.*fx", decimals, speedup);
  return figure;
}

const char *describe_estimate(const struct page *page, const struct finding *finding) {
  const struct estimate *estimate = &finding->estimate;
  if (!estimate->basis)
    return "no estimate";
  const char *saved =
      estimate->saved_ns > 0
          ? arena_printf(page->arena, ", saving %s (%s of all kernels' time)",
                         format_duration(round_to_count(estimate->saved_ns)).text,
                         format_percent(estimate->saved_ns, page->report->time_ns).text)
          : "";
  const char *how = finding->kernel->is_simulated ? "coarsely estimated, from simulated counts,"
                                                  : "coarsely estimated, without samples,";
  if (!is_coarse(estimate))
    how = "estimated";
  return arena_printf(page->arena, "%s at %s (%s to %s)%s", how,
                      format_speedup(estimate->speedup).text, format_speedup(estimate->least).text,
                      format_speedup(estimate->most).text, saved);
}

const char *describe_caveat(const struct page *page, const struct finding *finding) {
  return finding->caveat
             ? arena_printf(page->arena, "%s: %s",
                            finding->changes_results ? "this can change results" : "note",
                            finding->caveat)
             : NULL;
}

// The caveat shares the line, so that the summary does not grow.
void write_brief_estimate(const struct page *page, const struct finding *finding) {
  if (!finding->estimate.basis || finding->is_covered)
    return;
  size_t others = finding->places.count - 1;
  const char *with =
      arena_printf(page->arena, "with %zu more line%s, ", others, others > 1 ? "s" : "");
  const char *caveat = describe_caveat(page, finding);
  write_note(page, finding, STYLE_PLAIN,
             arena_printf(page->arena, "%sthe kernel's speed-up is %s%s%s", others ? with : "",
                          describe_estimate(page, finding), caveat ? "; " : "",
                          caveat ? caveat : ""));
}
