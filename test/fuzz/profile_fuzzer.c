// A libFuzzer target: reads its input as profiles, analyses them, and writes every output. A form
// feed starts another file. The diff is of the last file and those before it, and so is the check,
// whose budget is what follows a vertical tab.
#include "analysis/warps.h"
#include "check/check.h"
#include "html/html.h"
#include "output/diff.h"
#include "output/memory.h"
#include "output/output.h"
#include "output/program.h"
#include "output/verification.h"
#include <ctype.h>
#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FILES = 4 };
enum output {
  OUTPUT_TEXT,
  OUTPUT_ALL,
  OUTPUT_LISTING,
  OUTPUT_HARDWARE,
  OUTPUT_MEMORY,
  OUTPUT_CSV,
  OUTPUT_JSON,
  OUTPUT_HTML,
  OUTPUT_ADVICE,
  OUTPUT_ADVICE_JSON,
  OUTPUT_VERIFY,
  OUTPUT_VERIFY_JSON,
  OUTPUT_DIFF,
  OUTPUT_DIFF_MARKDOWN,
  OUTPUT_DIFF_HTML,
  OUTPUT_DIFF_JSON,
  OUTPUT_DIAGNOSTICS,
  OUTPUT_SARIF,
  OUTPUT_CHECK,
  OUTPUT_CHECK_MARKDOWN,
  OUTPUT_CHECK_JSON,
  OUTPUT_CHECK_SARIF,
  OUTPUT_PROGRAM,
  OUTPUT_TRACE,
  OUTPUTS
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);

struct subject {
  const struct report *report;
  struct comparison comparison;
  struct diff diff; // Without reports if there is nothing to compare.
  struct diagnostics diagnostics;
  struct check check;
};

static void write_diff(struct arena *arena, const struct diff *diff, enum output output,
                       FILE *out) {
  if (output == OUTPUT_DIFF_JSON)
    write_diff_json(arena, diff, out);
  else if (output == OUTPUT_DIFF_HTML)
    write_diff_html(arena, diff, NULL, out);
  else if (output == OUTPUT_DIFF_MARKDOWN)
    write_diff_markdown(lay_out_diff(arena, diff, true), out);
  else
    write_diff_text(lay_out_diff(arena, diff, false), out, false);
}

static bool is_of_diff(enum output output) {
  return output >= OUTPUT_DIFF && output <= OUTPUT_DIFF_JSON;
}

static void write_diagnosis(const struct subject *subject, enum output output, FILE *out) {
  if (output == OUTPUT_DIAGNOSTICS)
    write_diagnostics(&subject->diagnostics, out);
  else if (output == OUTPUT_SARIF)
    write_sarif(&subject->diagnostics, out);
  else if (output == OUTPUT_CHECK_MARKDOWN)
    write_check_markdown(&subject->check, out);
  else if (output == OUTPUT_CHECK_JSON)
    write_check_json(&subject->check, out);
  else if (output == OUTPUT_CHECK_SARIF)
    write_sarif(&subject->check.results, out);
  else
    write_check_text(&subject->check, out);
}

static void write_output(struct arena *arena, const struct subject *subject, enum output output,
                         FILE *out) {
  const struct report *report = subject->report;
  if (output == OUTPUT_JSON)
    write_json(report, out);
  else if (output == OUTPUT_HTML)
    write_html(arena, report, NULL, out);
  else if (output == OUTPUT_ADVICE)
    write_advice(arena, report, out, (struct text_options){0});
  else if (output == OUTPUT_ADVICE_JSON)
    write_advice_json(report, out);
  else if (output == OUTPUT_CSV)
    write_csv(report, out);
  else if (output == OUTPUT_LISTING)
    write_listing(arena, report, out, (struct text_options){0});
  else if (output == OUTPUT_HARDWARE)
    write_hardware(arena, report, out, (struct text_options){0});
  else if (output == OUTPUT_MEMORY && report->memory)
    write_memory_view(arena, report, out, (struct text_options){0});
  else if (output == OUTPUT_VERIFY)
    write_verification_text(arena, report, &subject->comparison, out, (struct text_options){0});
  else if (output == OUTPUT_VERIFY_JSON)
    write_verification_json(&subject->comparison, out);
  else if (is_of_diff(output))
    write_diff(arena, &subject->diff, output, out);
  else if (output >= OUTPUT_DIAGNOSTICS && output <= OUTPUT_CHECK_SARIF)
    write_diagnosis(subject, output, out);
  else if (output == OUTPUT_PROGRAM)
    write_program(arena, report, out, (struct text_options){.show_all = true});
  else if (output == OUTPUT_TRACE)
    write_trace(arena, report, out);
  else
    write_text(arena, report, out, (struct text_options){.show_all = output == OUTPUT_ALL});
}

// The data of a page, up to the first thing that could end it.
static json_t *parse_page(const char *text, size_t length) {
  static const char opening[] = "type=\"application/json\">";
  const char *start = memmem(text, length, opening, strlen(opening));
  return start ? json_loadb(start + strlen(opening), strcspn(start + strlen(opening), "<"), 0, NULL)
               : NULL;
}

// No output may hold a command for a terminal, and JSON must be JSON.
static void check_output(struct arena *arena, const struct subject *subject, enum output output) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    abort();
  write_output(arena, subject, output, out);
  fclose(out);
  bool is_json = output == OUTPUT_JSON || output == OUTPUT_TRACE || output == OUTPUT_VERIFY_JSON ||
                 output == OUTPUT_DIFF_JSON || output == OUTPUT_ADVICE_JSON ||
                 output == OUTPUT_SARIF || output == OUTPUT_CHECK_JSON ||
                 output == OUTPUT_CHECK_SARIF;
  json_t *parsed = NULL;
  if (output == OUTPUT_HTML || output == OUTPUT_DIFF_HTML)
    parsed = parse_page(text, length);
  else
    parsed = is_json ? json_loadb(text, length, 0, NULL) : json_stringn(text, length);
  if (!parsed || memchr(text, '\033', length) || memchr(text, '\0', length))
    abort();
  json_decref(parsed);
  free(text);
}

// Whoever draws a warp relies on its having lanes, and on their ways being the site's.
static void check_warps(const struct kernel *kernel) {
  for (size_t i = 0; kernel->code && i < kernel->code->sites.count; i++) {
    const struct site *site = &kernel->code->sites.items[i];
    const struct example *warp = recorded_warp(kernel, site);
    for (int lane = 0; warp && lane < WARP_LANES; lane++)
      if (!warp->mask || (site->kind == SITE_BRANCH && warp->way[lane] >= site->ways.count))
        abort();
  }
}

static struct diff compare_files(struct arena *arena, const struct profiles *profiles) {
  if (profiles->list.count < SIDES)
    return (struct diff){0};
  size_t last = profiles->list.count - 1;
  const struct profiles sides[SIDES] = {{.list = {profiles->list.items, last}},
                                        {.list = {profiles->list.items + last, 1}}};
  struct diff diff = {.paths = {"old", "new"}};
  for (enum side side = OLD; side < SIDES; side++) {
    diff.reports[side] =
        build_report(arena, &sides[side], (struct report_options){.keeps_events = true});
    if (diff.reports[side]->refused_files || report_is_empty(diff.reports[side]))
      return (struct diff){0};
  }
  build_diff(arena, &diff, (struct diff_options){0});
  return diff;
}

// Null if it has a mistake, which must then have a line.
static const struct budget *parse_budget(struct arena *arena, const void *text, size_t length) {
  FILE *file = fmemopen((void *)text, length, "r");
  if (!file)
    abort();
  const struct budget *budget = read_budget(arena, "budget", file);
  fclose(file);
  EACH(mistake, budget->mistakes)
    if (!mistake->line)
      abort();
  return budget->mistakes.count ? NULL : budget;
}

// A check of nothing must be refused.
static struct check check_files(struct arena *arena, struct report *report, const struct diff *diff,
                                const struct budget *budget) {
  struct check check = {report, diff->reports[OLD], diff->paths[OLD], .budget = budget};
  accept_findings(open_tree(arena, NULL), report);
  if (!run_check(&check) && !report->kernels.count)
    abort();
  return check;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct arena arena = {0};
  struct profiles profiles = {0};
  LIST(int) files = {0};
  static const char strict[] = "leaks=0\npeak-memory=1\nidle-lanes=1%\nsectors-per-request=1x\n[*]"
                               "\nwavefronts-per-request=1";
  const uint8_t *tab = memchr(data, '\v', size);
  const struct budget *budget = tab ? parse_budget(&arena, tab, (size_t)(data + size - tab))
                                    : parse_budget(&arena, strict, sizeof strict - 1);
  size = tab ? (size_t)(tab - data) : size;
  for (const uint8_t *at = data, *end = at + size; at < end && files.count < MOST_FILES;) {
    const uint8_t *feed = memchr(at, '\f', (size_t)(end - at));
    int file = *APPEND(&arena, files) = memfd_create("profile", 0);
    if (write(file, at, (size_t)((feed ? feed : end) - at)) < 0)
      abort();
    *APPEND(&arena, profiles.list) = arena_printf(&arena, "/proc/self/fd/%d", file);
    at = feed ? feed + 1 : end;
  }
  struct report *report = build_report(
      &arena, &profiles,
      (struct report_options){.expects_all_ranks = true, .advises = true, .keeps_events = true});
  if (!report->is_complete && !report->warnings.count)
    abort();
  EACH(kernel, report->kernels)
    check_warps(*kernel);
  struct subject subject = {report, compare_with_sass(&arena, report),
                            .diff = compare_files(&arena, &profiles)};
  // Against a baseline, the last file is checked; and otherwise all.
  struct report *checked =
      subject.diff.reports[NEW] ? (struct report *)subject.diff.reports[NEW] : report;
  subject.check = check_files(&arena, checked, &subject.diff, budget);
  accept_findings(open_tree(&arena, NULL), report);
  subject.diagnostics = diagnose_report(report);
  for (enum output output = 0;
       output < (report->program ? OUTPUTS : OUTPUT_PROGRAM) && report->processes.count; output++)
    if (subject.diff.reports[OLD] || !is_of_diff(output))
      check_output(&arena, &subject, output);
  EACH(file, files)
    close(*file);
  arena_release(&arena);
  return 0;
}

struct input {
  char *bytes;
  size_t size;
  size_t limit;
};

// Puts the text in place of the bytes from `start` to `end`, if there is room.
static size_t replace(struct input input, size_t start, size_t end, const char *text,
                      size_t length) {
  if (input.size - (end - start) + length > input.limit)
    return input.size;
  memmove(input.bytes + start + length, input.bytes + end, input.size - end);
  memcpy(input.bytes + start, text, length);
  return input.size - (end - start) + length;
}

static size_t change_number(struct input input, size_t at, size_t choice) {
  static const char *const numbers[] = {"0",  "1",  "2",     "3",          "4",
                                        "31", "32", "65535", "2000000000", "9223372036854775807"};
  while (at < input.size &&
         !(at && isdigit((unsigned char)input.bytes[at]) && strchr(":,[", input.bytes[at - 1])))
    at++;
  size_t end = at;
  while (end < input.size && isdigit((unsigned char)input.bytes[end]))
    end++;
  const char *number = numbers[choice % (sizeof numbers / sizeof *numbers)];
  return replace(input, at, end, number, strlen(number));
}

static size_t start_of_line(struct input input, size_t at) {
  const char *newline = memrchr(input.bytes, '\n', at);
  return newline ? (size_t)(newline + 1 - input.bytes) : 0;
}

// Copies a line to another place, or drops it.
static size_t change_line(struct input input, size_t at, size_t choice) {
  size_t start = start_of_line(input, at);
  const char *newline = memchr(input.bytes + at, '\n', input.size - at);
  size_t end = newline ? (size_t)(newline + 1 - input.bytes) : input.size;
  if (choice % 2)
    return replace(input, start, end, "", 0);
  char *line = strndup(input.bytes + start, end - start);
  size_t place = start_of_line(input, choice / 2 % input.size);
  size_t size = line ? replace(input, place, place, line, strlen(line)) : input.size;
  free(line);
  return size;
}

// Most changes to bytes only break the JSON, so half of them are to whole numbers and lines.
// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
  int kind = rand_r(&seed) % 6;
  if (kind >= 3 || !size || size > limit)
    return LLVMFuzzerMutate(data, size, limit);
  struct input input = {(char *)data, size, limit};
  size_t at = (size_t)rand_r(&seed) % size;
  return (kind ? change_number : change_line)(input, at, (size_t)rand_r(&seed));
}
