#include "commands/run.h"

#include "commands/files.h"
#include "commands/gathering.h"
#include "commands/summary.h"
#include "output/verification.h"
#include "profile/path.h"
#include "support/child.h"
#include "support/gpu.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { VERIFY_FORMAT, VERIFY_KERNEL, VERIFY_OUTPUT, VERIFY_QUIET };

static int profile_both_ways(struct arena *arena, const struct arguments *arguments,
                             const char *path, struct profiles *profiles) {
  struct arguments for_run = {.operands = arguments->operands,
                              .values = {[OPTION_OUTPUT] = path,
                                         [OPTION_EXACT] = "",
                                         [OPTION_KERNEL] = arguments->values[VERIFY_KERNEL],
                                         [OPTION_QUIET] = arguments->values[VERIFY_QUIET],
                                         [OPTION_SASS] = "",
                                         [OPTION_NO_SAMPLES] = "",
                                         [OPTION_DEVICE] = "gpu"}};
  struct outcome outcome = {0};
  unsetenv("WARPTALLY_METRICS");
  int failure = profile_program(arena, &for_run, true, &outcome);
  *profiles = outcome.profiles;
  return failure || !profiles->list.count ? STATUS_BAD_INPUT : STATUS_OK;
}

static int compare(struct arena *arena, const struct arguments *arguments,
                   const struct profiles *profiles, bool has_run) {
  const char *pattern = arguments->values[VERIFY_KERNEL];
  const char *format = arguments->values[VERIFY_FORMAT];
  regex_t filter;
  if (pattern && !compile_kernel_pattern(&filter, pattern))
    return STATUS_BAD_INPUT;
  const struct report *report =
      build_report(arena, profiles, (struct report_options){.filter = pattern ? &filter : NULL});
  if (pattern)
    regfree(&filter);
  struct comparison comparison = compare_with_sass(arena, report);
  struct text_options options = {.skip_runtime_warnings = has_run};
  bool is_json = format && !strcmp(format, "json");
  if (is_json || !comparison.kernels.count)
    say_warnings(arena, report, options);
  if (is_json)
    write_verification_json(&comparison, stdout);
  else if (comparison.kernels.count)
    write_verification_text(arena, report, &comparison, stdout, options);
  fflush(stdout);
  if (comparison.tally[NOT_COMPARED] == comparison.kernels.count) {
    say("nothing was verified: that takes a kernel%s that `warptally cc` built, and a run with "
        "--exact --sass that may read the counters",
        pattern ? " matching --kernel" : "");
    return STATUS_BAD_INPUT;
  }
  if (comparison.missed)
    say("the check is incomplete: CUPTI gave no SASS metrics for %zu kernel%s that ran under them",
        comparison.missed, comparison.missed == 1 ? "" : "s");
  if (report->refused_files)
    return STATUS_BAD_INPUT;
  if (comparison.tally[DIFFERS])
    return STATUS_CHECK_FAILED;
  return comparison.missed ? STATUS_BAD_INPUT : STATUS_OK;
}

static int verify_program(struct arena *arena, const struct arguments *arguments) {
  char reason[GPU_REASON_BYTES] = "";
  if (!probe_for_gpu(reason)) {
    say("verify needs a GPU, and none can be used (%s); see `warptally doctor`", reason);
    return STATUS_BAD_INPUT;
  }
  const char *kept = arguments->values[VERIFY_OUTPUT];
  const char *unique = kept ? NULL : create_profile_list(arena);
  if (!kept && !unique) {
    say("cannot create a temporary file: %s; set TMPDIR to a folder that can be written",
        strerror(errno));
    return STATUS_BAD_INPUT;
  }
  struct profiles profiles = {0};
  int status = profile_both_ways(
      arena, arguments, kept ? kept : arena_printf(arena, "%s.%%p", as_path_pattern(arena, unique)),
      &profiles);
  if (!status && !received_stop_signal())
    status = compare(arena, arguments, &profiles, true);
  if (kept)
    return status;
  EACH(path, profiles.list)
    unlink(*path);
  unlink(unique);
  return status;
}

// A folder may share its name with a launcher, as `python`, so arguments after it make it one.
static bool names_profiles(const struct arguments *arguments) {
  const char *first = arguments->operands.items[0];
  struct stat status;
  return !strcmp(first, "-") || is_profile_file(first) ||
         ((arguments->operands.count == 1 || strchr(first, '/')) && !stat(first, &status) &&
          S_ISDIR(status.st_mode));
}

static int verify_profiles(struct arena *arena, const struct arguments *arguments) {
  if (arguments->values[VERIFY_OUTPUT]) {
    say("-o keeps the profile of a program that verify runs; the comparison goes to stdout");
    return STATUS_BAD_INPUT;
  }
  struct profiles profiles = {0};
  EACH(path, arguments->operands)
    if (!add_operand(arena, &profiles, *path))
      return STATUS_BAD_INPUT;
  return compare(arena, arguments, &profiles, false);
}

static int verify(struct arena *arena, const struct arguments *arguments) {
  static const char *const formats[] = {"text", "json", NULL};
  if (choose_format(arena, arguments->values[VERIFY_FORMAT], formats) < 0)
    return STATUS_BAD_INPUT;
  if (!arguments->operands.count) {
    say("verify needs a program, as in: warptally verify -- ./x ARGUMENTS");
    return STATUS_BAD_INPUT;
  }
  if (names_profiles(arguments))
    return verify_profiles(arena, arguments);
  int status = verify_program(arena, arguments);
  return received_stop_signal() ? pass_on_ending(W_EXITCODE(0, received_stop_signal())) : status;
}

static void explain(struct help *help) {
  help_describe(
      help, "The program, which `warptally cc` must have built, runs on a GPU with every launch "
            "counted. It then runs under CUPTI's SASS metrics, which may take a run for each "
            "kernel, and needs permission to read the GPU's counters. Its stdout goes to stderr.");
  help_describe(
      help, "Both sides' global sectors and shared wavefronts are listed for each kernel and line. "
            "In a program's place, profiles from `warptally run --exact --sass` can be given.");
  help_status(help, "0", "the counts agree");
  help_status(help, "1", "a kernel's sectors or wavefronts differ by over 1%");
  help_status(help, "2", "bad usage or input, no kernel could be compared, or CUPTI left one out");
  help_example(help, "Check the counts of a program, and keep its profile:",
               "warptally verify -o x.jsonl -- ./x 1024");
  help_example(
      help, "Look at one kernel again, on any machine:", "warptally verify --kernel turn x.jsonl");
  HELP_TOPICS(help, "counters.md", "accuracy.md");
}

const struct command verify_command = {
    .name = "verify",
    .usage = " [OPTIONS] -- PROGRAM [ARGUMENTS...]\n [OPTIONS] PROFILE|FOLDER...",
    .summary = "Check warptally's counts against the hardware's, line by line.",
    .options =
        (const struct option[]){
            [VERIFY_FORMAT] = {"--format", NULL, "FORMAT", "text (the default) or json"},
            [VERIFY_KERNEL] = {"--kernel", NULL, "REGEX", "check only kernels whose names match"},
            [VERIFY_OUTPUT] = {"--output", "-o", "PROFILE", "keep the profile there"},
            [VERIFY_QUIET] = {"--quiet", NULL, NULL, "print only the comparison and warnings"},
            {0}},
    .operand_rule = OPERANDS_END_OPTIONS,
    .explain = explain,
    .run = verify,
};
