#include "commands/command.h"

#include "commands/files.h"
#include "commands/reading.h"
#include "output/output.h"

enum { OPTION_FORMAT, OPTION_ALL, OPTION_KERNEL, OPTION_OUTPUT, OPTION_FILES_FROM };
enum format { FORMAT_TEXT, FORMAT_JSON };

static void say_why_empty(const struct report *report, const char *pattern) {
  EACH(warning, report->warnings)
    say("%s", warning->message);
  if (report->processes.count && pattern)
    say("no kernel's name matches '%s'; `warptally report --all` lists the kernels", pattern);
  else if (report->processes.count)
    say("no kernel ran, so there is no advice");
}

static int advise(struct arena *arena, const struct arguments *arguments) {
  static const char *const formats[] = {"text", "json", NULL};
  const char *const *values = arguments->values;
  int format = choose_format(arena, values[OPTION_FORMAT], formats);
  const struct report *report =
      format < 0 ? NULL
                 : read_report(arena, arguments,
                               (struct reading_options){"advise", values[OPTION_KERNEL],
                                                        values[OPTION_FILES_FROM],
                                                        values[OPTION_OUTPUT], false, NULL});
  if (report && !report->kernels.count)
    say_why_empty(report, values[OPTION_KERNEL]);
  if (!report || !report->kernels.count)
    return STATUS_BAD_INPUT;
  struct text_options options = {.show_all = values[OPTION_ALL]};
  FILE *out = open_output(values[OPTION_OUTPUT]);
  if (out && format == FORMAT_JSON)
    write_advice_json(report, out);
  else if (out)
    write_advice(arena, report, out, options);
  if (out && (format == FORMAT_JSON || out != stdout))
    say_warnings(arena, report, options);
  warn_of_bad_accesses(arena, report, HARM_FAILED_LAUNCH);
  return close_output(out, values[OPTION_OUTPUT], "advice") ? status_of_report(report)
                                                            : STATUS_BAD_INPUT;
}

static void explain(struct help *help) {
  help_describe(help, "It reads profiles as `warptally report` does. Each piece of advice names a "
                      "line, the edit to make, and the kernel's estimated speed-up with its range. "
                      "What saves most comes first. It also says why the other kernels get none.");
  help_describe(help, "The estimates are best from a run on a GPU with stall samples. From times "
                      "or counts alone they are coarse.");
  help_status(help, "0", "it has advised, or found nothing to advise");
  help_status(help, "2", "bad usage, a file could not be read, or no kernel ran");
  help_example(help, "Ask for advice, and after the edit see what it gained:",
               "warptally advise old.jsonl\n"
               "warptally run -o new.jsonl -- ./x\n"
               "warptally diff old.jsonl new.jsonl");
  HELP_TOPICS(help, "advice.md");
}

const struct command advise_command = {
    .name = "advise",
    .usage = " [OPTIONS] PROFILE|FOLDER...",
    .summary = "Say what to change in the kernels, and how much faster they would be.",
    .options =
        (const struct option[]){
            [OPTION_FORMAT] = {"--format", NULL, "FORMAT", "text (the default) or json"},
            [OPTION_ALL] = {"--all", NULL, NULL, "show all advice, not only what saves most"},
            [OPTION_KERNEL] = {"--kernel", NULL, "REGEX",
                               "advise only on kernels whose names match"},
            [OPTION_OUTPUT] = {"--output", "-o", "FILE", "write to a file, not to stdout"},
            [OPTION_FILES_FROM] = {"--files-from", NULL, "FILE",
                                   "also read the profiles that it lists, one a line; - is stdin"},
            {0}},
    .explain = explain,
    .run = advise,
};
