#include "commands/command.h"

#include "commands/files.h"
#include "commands/reading.h"
#include "diagnostics/diagnostic.h"
#include "html/html.h"
#include "output/memory.h"
#include "output/metrics.h"
#include "output/output.h"
#include "output/program.h"
#include "output/program_words.h"

enum {
  OPTION_FORMAT,
  OPTION_SOURCE,
  OPTION_METRICS,
  OPTION_PROGRAM,
  OPTION_MEMORY,
  OPTION_ALL,
  OPTION_KERNEL,
  OPTION_OUTPUT,
  OPTION_FILES_FROM,
  OPTION_ROOT
};
enum format {
  FORMAT_TEXT,
  FORMAT_HTML,
  FORMAT_JSON,
  FORMAT_CSV,
  FORMAT_TRACE,
  FORMAT_SARIF,
  FORMAT_DIAGNOSTICS,
  FORMATS
};

// Each of these options replaces the summary by another text. False after saying what is wrong.
static bool check_views(const struct arguments *arguments, enum format format, const char *name) {
  static const struct {
    int option;
    const char *name;
    const char *json_has;
  } views[] = {{OPTION_SOURCE, "--source", "every line"},
               {OPTION_METRICS, "--metrics", "the hardware figures"},
               {OPTION_PROGRAM, "--program", "the whole program"},
               {OPTION_MEMORY, "--memory", "the lifetimes"}};
  const char *chosen = NULL;
  for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
    if (!arguments->values[views[i].option])
      continue;
    if (chosen) {
      say("%s and %s are different views; ask for one at a time", chosen, views[i].name);
      return false;
    }
    chosen = views[i].name;
    if (format != FORMAT_TEXT) {
      bool has_it =
          format == FORMAT_HTML || (format == FORMAT_CSV && views[i].option == OPTION_SOURCE);
      say("%s goes with the text format only; %s has %s without it", chosen, has_it ? name : "json",
          views[i].json_has);
      return false;
    }
  }
  return true;
}

static bool shows_only_program(const struct arguments *arguments, enum format format) {
  return format == FORMAT_TRACE || arguments->values[OPTION_PROGRAM];
}

// FORMATS, after saying what is wrong, if the options name none.
static enum format check_options(struct arena *arena, const struct arguments *arguments) {
  static const char *const names[FORMATS + 1] = {"text",  "html",  "json",        "csv",
                                                 "trace", "sarif", "diagnostics", NULL};
  int index = choose_format(arena, arguments->values[OPTION_FORMAT], names);
  enum format format = (enum format)index;
  if (index < 0 || !check_views(arguments, format, names[format]))
    return FORMATS;
  if (arguments->values[OPTION_KERNEL] && arguments->values[OPTION_MEMORY]) {
    say("--kernel does not go with --memory, which shows the whole program");
    return FORMATS;
  }
  if (!arguments->values[OPTION_KERNEL] || !shows_only_program(arguments, format))
    return format;
  say("--kernel does not go with --program or the trace format, which show the whole program");
  return FORMATS;
}

static bool has_something(const struct report *report, bool is_filtered, bool needs_program) {
  if (needs_program)
    return report->program;
  if (is_filtered)
    return report->kernels.count || report->findings.count;
  return !report_is_empty(report) || (report->program && report->program->time.span_ns);
}

// Null, after saying why, if there is nothing to show.
static const struct report *load_report(struct arena *arena, const struct arguments *arguments,
                                        enum format format) {
  const char *pattern = arguments->values[OPTION_KERNEL];
  const struct report *report =
      read_report(arena, arguments,
                  (struct reading_options){"report", pattern, arguments->values[OPTION_FILES_FROM],
                                           arguments->values[OPTION_OUTPUT],
                                           format == FORMAT_TRACE || format == FORMAT_HTML,
                                           arguments->values[OPTION_ROOT]});
  if (!report)
    return NULL;
  bool lacks_memory = arguments->values[OPTION_MEMORY] && !report->memory;
  if (!lacks_memory && has_something(report, pattern, shows_only_program(arguments, format)))
    return report;
  EACH(warning, report->warnings)
    say("%s", warning->message);
  if (!report->processes.count)
    return NULL;
  if (lacks_memory)
    say("there are no lifetimes; that takes allocations in code built by `warptally cc`, and a run "
        "by this warptally or a later one");
  else if (shows_only_program(arguments, format))
    say("there is no timeline; that takes a run on a GPU, with CUPTI, by this warptally or a later "
        "one");
  else if (report_is_empty(report) && !pattern)
    say("nothing was measured, so there is no report");
  else
    say("no kernel's name matches '%s'; `warptally report --all` lists the kernels", pattern);
  return NULL;
}

static void render_findings(enum format format, const struct report *report, FILE *out) {
  struct diagnostics all = diagnose_report(report);
  const char *strays = format == FORMAT_SARIF ? warn_of_strays(&all) : NULL;
  if (strays)
    say("warning: %s", strays);
  if (format == FORMAT_SARIF)
    write_sarif(&all, out);
  else
    write_diagnostics(&all, out);
}

static void render(struct arena *arena, const struct arguments *arguments, enum format format,
                   const struct report *report, FILE *out) {
  struct text_options options = {.show_all = arguments->values[OPTION_ALL]};
  if (format == FORMAT_JSON)
    write_json(report, out);
  else if (format == FORMAT_HTML)
    write_html(arena, report, arguments->values[OPTION_KERNEL], out);
  else if (format == FORMAT_CSV)
    write_csv(report, out);
  else if (format == FORMAT_TRACE)
    write_trace(arena, report, out);
  else if (format == FORMAT_SARIF || format == FORMAT_DIAGNOSTICS)
    render_findings(format, report, out);
  else if (arguments->values[OPTION_PROGRAM])
    write_program(arena, report, out, options);
  else if (arguments->values[OPTION_MEMORY])
    write_memory_view(arena, report, out, options);
  else if (arguments->values[OPTION_SOURCE])
    write_listing(arena, report, out, options);
  else if (arguments->values[OPTION_METRICS])
    write_hardware(arena, report, out, options);
  else
    write_text(arena, report, out, options);
  // Text on stdout has shown them itself.
  if (format != FORMAT_TEXT || out != stdout)
    say_warnings(arena, report, options);
  if (format == FORMAT_TRACE && report->program->capped)
    say("warning: %s", describe_cap(arena, report->program));
  if (format == FORMAT_CSV) // It has no findings.
    warn_of_bad_accesses(arena, report, HARM_FAILED_LAUNCH);
}

static int report(struct arena *arena, const struct arguments *arguments) {
  enum format format = check_options(arena, arguments);
  if (format == FORMATS)
    return STATUS_BAD_INPUT;
  const struct report *loaded = load_report(arena, arguments, format);
  if (!loaded)
    return STATUS_BAD_INPUT;
  const char *path = arguments->values[OPTION_OUTPUT];
  FILE *out = open_output(path);
  if (out)
    render(arena, arguments, format, loaded, out);
  return close_output(out, path, "report") ? status_of_report(loaded) : STATUS_BAD_INPUT;
}

static void explain(struct help *help) {
  help_describe(help, "It reads the profiles that `warptally run` wrote; a folder stands for those "
                      "that lie directly in it. Several are merged, as of the ranks of one job. A "
                      "profile that is cut short is read as far as it is whole.");
  help_describe(help, "The text is one screen: the longest kernels, the best findings, peak "
                      "memory, and what was not measured. `--source`, `--metrics`, `--program` and "
                      "`--memory` each show another view in its place. The other formats are:");
  help_entry(help, PART_DESCRIPTION, "html", "one page for the browser, which needs no network");
  help_entry(help, PART_DESCRIPTION, "json, csv", "every line, for scripts");
  help_entry(help, PART_DESCRIPTION, "trace", "the timeline, for Perfetto");
  help_entry(help, PART_DESCRIPTION, "sarif", "the findings, for code scanning");
  help_entry(help, PART_DESCRIPTION, "diagnostics",
             "the findings as a compiler gives them, for editors");
  help_prose(help, PART_FIGURES, "By their names in JSON and CSV:");
  for (enum metric_id id = 0; id < METRICS; id++)
    help_entry(help, PART_FIGURES, metrics[id].tag,
               arena_printf(help->arena, "%s (%s)", metrics[id].meaning, metrics[id].unit));
  help_status(help, "0",
              "the report was written, whatever it found; `warptally check` fails on findings");
  help_status(help, "2",
              "bad usage, nothing was measured, or a file could not be read; the others are still "
              "reported");
  help_example(help, "List the source of some kernels with their counts:",
               "warptally report --source --kernel gemm x.jsonl");
  help_example(help,
               "Make one page of all ranks:", "warptally report --format html -o x.html x.*.jsonl");
  help_example(help, "Give the findings to a script:",
               "warptally report --format json x.jsonl | jq '.findings[].kind'");
  HELP_TOPICS(help, "page.md", "reports.md", "sarif.md", "findings.md", "counts.md", "memory.md",
              "merging.md");
}

const struct command report_command = {
    .name = "report",
    .usage = " [OPTIONS] PROFILE|FOLDER...",
    .summary = "Show what profiles hold, added up.",
    .options =
        (const struct option[]){
            [OPTION_FORMAT] = {"--format", NULL, "FORMAT",
                               "text (the default), html, json, csv, trace, sarif or diagnostics"},
            [OPTION_SOURCE] = {"--source", NULL, NULL, "list each kernel's source with its counts"},
            [OPTION_METRICS] = {"--metrics", NULL, NULL, "list each kernel's hardware figures"},
            [OPTION_PROGRAM] = {"--program", NULL, NULL,
                                "list CUDA calls, copies, streams and clocks"},
            [OPTION_MEMORY] = {"--memory", NULL, NULL,
                               "show the peaks, and each allocation's lifetime"},
            [OPTION_ALL] = {"--all", NULL, NULL, "show everything, not only what fits one screen"},
            [OPTION_KERNEL] = {"--kernel", NULL, "REGEX", "show only kernels whose names match"},
            [OPTION_OUTPUT] = {"--output", "-o", "FILE", "write to a file, not to stdout"},
            [OPTION_FILES_FROM] = {"--files-from", NULL, "FILE",
                                   "also read the profiles that it lists, one a line; - is stdin"},
            [OPTION_ROOT] = {"--root", NULL, "FOLDER",
                             "the repository's root; by default the nearest with a .git"},
            {0}},
    .explain = explain,
    .run = report,
};
