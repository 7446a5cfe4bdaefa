#include "commands/command.h"

#include "check/check.h"
#include "commands/files.h"
#include "commands/reading.h"
#include "output/terminal.h"
#include <errno.h>
#include <string.h>

enum {
  OPTION_BASELINE,
  OPTION_SAME_INPUT,
  OPTION_BUDGET,
  OPTION_FORMAT,
  OPTION_ROOT,
  OPTION_OUTPUT,
  OPTION_FILES_FROM
};
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_MARKDOWN };

// Null after saying what is wrong, as a compiler would.
static const struct budget *load_budget(struct arena *arena, const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) {
    say("cannot open the budget %s: %s", path, strerror(errno));
    return NULL;
  }
  const struct budget *budget = read_budget(arena, path, file);
  fclose(file);
  EACH(mistake, budget->mistakes) {
    const char *line = mistake->line ? arena_printf(arena, ":%u", mistake->line) : "";
    put_text(&(struct terminal){stderr, false},
             arena_printf(arena, "%s%s: error: %s", path, line, mistake->message), UNLIMITED);
    fputc('\n', stderr);
  }
  return budget->mistakes.count ? NULL : budget;
}

// Null, or what is wrong. A gate must not drop a part of what it was asked to check.
static const char *refuse_usage(const struct arguments *arguments) {
  if (arguments->is_repeated[OPTION_BASELINE])
    return "check takes one --baseline; put the profiles of one run in a folder";
  if (arguments->is_repeated[OPTION_BUDGET])
    return "check takes one --budget; put all limits in one file, or check once for each";
  if (arguments->is_repeated[OPTION_FILES_FROM])
    return "check takes one --files-from; put all profiles in one list";
  if (arguments->values[OPTION_SAME_INPUT] && !arguments->values[OPTION_BASELINE])
    return "--same-input needs a --baseline that had that input";
  return NULL;
}

// False after saying what is wrong.
static bool load_check(struct arena *arena, const struct arguments *arguments,
                       struct check *check) {
  const char *const *values = arguments->values;
  const struct report_options options = {.expects_all_ranks = true};
  struct profiles sides[2] = {0};
  check->baseline_path = values[OPTION_BASELINE];
  if (!list_profiles(arena, arguments,
                     (struct reading_options){.command = "check",
                                              .list = values[OPTION_FILES_FROM],
                                              .output = values[OPTION_OUTPUT]},
                     &sides[0]) ||
      (check->baseline_path && (!add_operand(arena, &sides[1], check->baseline_path) ||
                                !check_output(values[OPTION_OUTPUT], "report", &sides[1]))))
    return false;
  if (values[OPTION_BUDGET]) {
    if (!spares_input(values[OPTION_OUTPUT], "report", values[OPTION_BUDGET], "the budget"))
      return false;
    check->budget = load_budget(arena, values[OPTION_BUDGET]);
    if (!check->budget)
      return false;
  }
  struct report *report = build_report(arena, &sides[0], options);
  check->report = report;
  accept_findings(open_tree(arena, values[OPTION_ROOT]), report);
  check->baseline = check->baseline_path ? build_report(arena, &sides[1], options) : NULL;
  check->is_same_input = values[OPTION_SAME_INPUT];
  return spares_sources(arena, values[OPTION_OUTPUT], "report", report, values[OPTION_ROOT]) &&
         (!check->baseline || spares_sources(arena, values[OPTION_OUTPUT], "report",
                                             check->baseline, values[OPTION_ROOT]));
}

static void render(struct check *check, enum format format, FILE *out) {
  const char *strays = format == FORMAT_SARIF ? warn_of_strays(&check->results) : NULL;
  if (strays && out == stdout)
    say("warning: %s", strays);
  if (format == FORMAT_JSON)
    write_check_json(check, out);
  else if (format == FORMAT_SARIF)
    write_sarif(&check->results, out);
  else if (format == FORMAT_MARKDOWN)
    write_check_markdown(check, out);
  else
    write_check_text(check, out);
}

static int check(struct arena *arena, const struct arguments *arguments) {
  static const char *const formats[] = {"text", "json", "sarif", "markdown", NULL};
  int format = choose_format(arena, arguments->values[OPTION_FORMAT], formats);
  struct check check = {0};
  const char *refusal = refuse_usage(arguments);
  if (format < 0 || (!refusal && !load_check(arena, arguments, &check)))
    return STATUS_BAD_INPUT;
  refusal = refusal ? refusal : run_check(&check);
  if (refusal) {
    say("%s", refusal);
    return STATUS_BAD_INPUT;
  }
  const char *path = arguments->values[OPTION_OUTPUT];
  FILE *out = open_output(path);
  if (out)
    render(&check, (enum format)format, out);
  bool is_file = out != stdout;
  if (!close_output(out, path, "report"))
    return STATUS_BAD_INPUT;
  // The log of a CI job should say why it failed, wherever the rest went.
  if (is_file)
    write_check_text(&check, stderr);
  else if (format != FORMAT_TEXT)
    say("%s", describe_verdict(arena, &check));
  return check.errors ? STATUS_CHECK_FAILED : STATUS_OK;
}

static void explain(struct help *help) {
  help_describe(help, "It judges the profiles that `warptally run` wrote, as for a CI job. With "
                      "neither a baseline nor a budget, any waste or leak fails.");
  help_describe(help, "Where the input seems to differ from the baseline's, what that can explain "
                      "passes with a note. `--same-input` says that it does not differ, so that "
                      "every rise is the code's doing.");
  help_listing(help, PART_DESCRIPTION, "A budget looks like this:",
               "sectors-per-request = 2x   # times the ideal, or a plain number\n"
               "peak-memory = 2 GiB\n"
               "leaks = 0\n"
               "[gemm<*>]                  # these must run, with their own limits\n"
               "wavefronts-per-request = 1\n"
               "idle-lanes = 20%");
  help_listing(help, PART_DESCRIPTION,
               "To accept a finding, start a comment on its line or above it with:",
               "// warptally: accept uncoalesced -- the reason");
  help_status(help, "0", "it passes");
  help_status(help, "1", "it fails");
  help_status(help, "2", "bad usage or input, or nothing could be checked");
  help_example(help, "Fail on what is worse than before, with no GPU:",
               "warptally run --device cpu --exact -o new.jsonl -- ./x\n"
               "warptally check --baseline old.jsonl --same-input new.jsonl");
  help_example(help, "Hold a run to a budget, and keep the results for code scanning:",
               "warptally check --budget budget --format sarif -o x.sarif x.jsonl");
  HELP_TOPICS(help, "check.md", "ci.md", "sarif.md");
}

const struct command check_command = {
    .name = "check",
    .usage = " [--baseline OLD] [--budget FILE] [OPTIONS] PROFILE|FOLDER...",
    .summary = "Fail if a run is worse than a baseline, or over a budget.",
    .options =
        (const struct option[]){
            [OPTION_BASELINE] = {"--baseline", NULL, "OLD",
                                 "the profile, or folder of them, to be no worse than"},
            [OPTION_SAME_INPUT] = {"--same-input", NULL, NULL,
                                   "both runs had one input, so it excuses nothing"},
            [OPTION_BUDGET] = {"--budget", NULL, "FILE", "the limits to stay within"},
            [OPTION_FORMAT] = {"--format", NULL, "FORMAT",
                               "text (the default), json, sarif or markdown"},
            [OPTION_ROOT] = {"--root", NULL, "FOLDER",
                             "the repository's root; by default the nearest with a .git"},
            [OPTION_OUTPUT] = {"--output", "-o", "FILE", "write to a file, and the text to stderr"},
            [OPTION_FILES_FROM] = {"--files-from", NULL, "FILE",
                                   "also read the profiles that it lists, one a line; - is stdin"},
            {0}},
    .explain = explain,
    .run = check,
};
