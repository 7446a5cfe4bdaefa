#include "commands/run.h"

#include "commands/device.h"
#include "commands/further.h"
#include "commands/gathering.h"
#include "commands/summary.h"
#include "counters/request.h"
#include "output/terminal.h"
#include "profile/format.h"
#include "profile/further.h"
#include "profile/header.h"
#include "support/child.h"
#include "support/cuda_libraries.h"
#include "support/installation.h"
#include "support/switch.h"
#include "support/words.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

// Of many ranks, the first speaks for all.
static bool is_further_rank(void) {
  return find_launcher().rank > 0;
}

// The driver and NVTX load the runtime into a program that was not linked with it. Another tool's
// choice stands.
static void export_injection(struct arena *arena) {
  const char *path = arena_printf(arena, "%s/" RUNTIME_FILE, find_library_folder(arena));
  if (parse_switch(getenv("WARPTALLY")) == SWITCH_OFF || access(path, R_OK))
    return;
  setenv("CUDA_INJECTION64_PATH", path, 0);
  setenv("NVTX_INJECTION64_PATH", path, 0);
}

static void warn_of_idle_options(const struct arguments *arguments, enum device_choice device) {
  for (int option = OPTION_CPU; device == DEVICE_GPU && option < OPTIONS; option++)
    if (arguments->values[option])
      say("warning: %s has no effect on a GPU; add --device cpu", run_command.options[option].name);
  for (int option = OPTION_METRICS; device == DEVICE_CPU && option <= OPTION_TRACE; option++)
    if (arguments->values[option] && option != OPTION_NO_SAMPLES)
      say("warning: %s needs a GPU, so it has no effect on the CPU",
          run_command.options[option].name);
}

// DEVICE_UNKNOWN after saying why the program can't run where it is to.
static enum device_choice export_device(struct arena *arena, const struct arguments *arguments) {
  enum device_choice device =
      prepare_device(arena, chosen_device(arguments), arguments->operands.items[0],
                     is_quiet(arguments) || is_further_rank());
  warn_of_idle_options(arguments, device);
  if (device == DEVICE_GPU)
    export_injection(arena);
  return device;
}

// False after saying what is wrong with the metrics.
static bool plan_further_runs(struct arena *arena, const struct arguments *arguments,
                              struct further_plan *plan) {
  const char *metrics = setting(arguments, OPTION_METRICS);
  const char *problem = NULL;
  struct metric_request request = {0};
  unsetenv(FURTHER_VARIABLE);
  if (metrics && !request_metrics(arena, metrics, open_cupti(find_toolkit(arena, &problem)),
                                  is_quiet(arguments), &request))
    return false;
  plan->wants_metrics = metrics;
  plan->metrics = request.names;
  plan->passes = request.passes;
  plan->wants_samples =
      metrics && parse_switch(setting(arguments, OPTION_NO_SAMPLES)) != SWITCH_OFF;
  plan->wants_sass = parse_switch(setting(arguments, OPTION_SASS)) == SWITCH_ON;
  plan->is_quiet = is_quiet(arguments);
  return true;
}

static void explain_missing_profile(const struct arguments *arguments, enum device_choice device) {
  if (parse_switch(getenv("WARPTALLY")) == SWITCH_OFF)
    say("warning: there is no profile, because WARPTALLY is off; unset it to profile");
  else if (device == DEVICE_GPU)
    say("warning: %s wrote no profile: it did not use the GPU, or ended before it could write one",
        arguments->operands.items[0]);
  else
    say("warning: %s wrote no profile: it was built without the plugin, or ended before it could; "
        "build it with `warptally cc`, or with -fpass-plugin=" PLUGIN_FILE " and -lwarptally",
        arguments->operands.items[0]);
}

static void gather(struct arena *arena, const struct arguments *arguments,
                   struct gathering *gathering, struct outcome *outcome) {
  outcome->all = gather_profiles(arena, gathering, !outcome->status);
  if (!read_listed_profiles(arena, gathering->list, &outcome->profiles) &&
      !gathering->has_met_runtime)
    explain_missing_profile(arguments, outcome->device);
  const char *output = setting(arguments, OPTION_OUTPUT);
  struct profile_header header;
  if (output && read_profile_header(output, &header) && strcmp(header.run, gathering->run) != 0)
    say("warning: %s is from an earlier run", output);
}

static const char *hint_for(const char *program, int error) {
  if (ends_with(program, ".cu"))
    return "; build it with `warptally cc`, and run the program that gives";
  if (error != ENOENT || strchr(program, '/'))
    return "";
  if (strchr(program, '='))
    return "; set variables before `warptally run`, or with env";
  return access(program, X_OK) ? "" : "; put ./ before its name";
}

static int run_first(struct arena *arena, const struct arguments *arguments, char *const *command,
                     int output, struct outcome *outcome) {
  struct gathering gathering;
  if (!begin_gathering(arena, &gathering)) {
    say("cannot create a temporary file: %s; set TMPDIR to a folder that can be written",
        strerror(errno));
    return STATUS_BAD_INPUT;
  }
  send_settings_to_ranks();
  int error = run_child(command, output, &outcome->status);
  if (outcome->status && outcome->device == DEVICE_CPU && !is_quiet(arguments))
    erase_progress();
  if (!error && !is_further_rank())
    gather(arena, arguments, &gathering, outcome);
  unlink(gathering.list);
  if (!error)
    return STATUS_OK;
  say("cannot run %s: %s%s", command[0], strerror(error), hint_for(command[0], error));
  return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static int run_repeatedly(struct arena *arena, const struct arguments *arguments,
                          struct further_plan *plan, int output, struct outcome *outcome) {
  if (!prepare_further_runs(arena, plan))
    return STATUS_BAD_INPUT;
  int failure = run_first(arena, arguments, plan->command, output, outcome);
  const char *pattern = setting(arguments, OPTION_KERNEL);
  regex_t filter;
  plan->filter = pattern && compile_kernel_pattern(&filter, pattern) ? &filter : NULL;
  if (outcome->profiles.list.count)
    outcome->status = make_further_runs(arena, plan, outcome->status, &outcome->profiles);
  if (plan->filter)
    regfree(&filter);
  plan->filter = NULL;
  input_close(&plan->input);
  return failure;
}

int profile_program(struct arena *arena, const struct arguments *arguments, bool is_verifying,
                    struct outcome *outcome) {
  int output = is_verifying ? STDERR_FILENO : STDOUT_FILENO;
  char **command = ARENA_NEW(arena, char *, arguments->operands.count + 1);
  memcpy((void *)command, (void *)arguments->operands.items,
         arguments->operands.count * sizeof *command);
  struct further_plan plan = {.is_verifying = is_verifying, .command = command};
  if (!check_settings(arguments) || !plan_further_runs(arena, arguments, &plan))
    return STATUS_BAD_INPUT;
  export_settings(arena, arguments);
  *outcome = (struct outcome){.device = export_device(arena, arguments)};
  if (outcome->device == DEVICE_UNKNOWN)
    return STATUS_BAD_INPUT;
  if (outcome->device == DEVICE_GPU && has_further_runs(&plan))
    return run_repeatedly(arena, arguments, &plan, output, outcome);
  return run_first(arena, arguments, command, output, outcome);
}

static int run(struct arena *arena, const struct arguments *arguments) {
  if (!arguments->operands.count) {
    say("run needs a program, as in: warptally run -- ./x ARGUMENTS");
    return STATUS_BAD_INPUT;
  }
  struct outcome outcome;
  int failure = profile_program(arena, arguments, false, &outcome);
  if (failure)
    return failure;
  if (outcome.profiles.list.count)
    summarize(arena, &outcome.profiles, is_quiet(arguments), outcome.all);
  return pass_on_ending(outcome.status);
}

static void explain(struct help *help) {
  help_describe(help, "The program keeps its own stdin, stdout, signals and exit status. Build it "
                      "with `warptally cc` for counts by source line. Of any other, a run on a GPU "
                      "still gives the kernels' times.");
  help_describe(help, "By default a random sample of launches is counted, and the rest run their "
                      "own machine code and are timed. Without a GPU the kernels run on the CPU, "
                      "which gives counts and checks every access, but has no times. `auto` looks "
                      "at this machine, so give `--device gpu` before a launcher such as srun.");
  help_describe(help,
                "In PROFILE, `%p`, `%h` and `%r` stand for the process, the host and the rank. "
                "Without them, further ranks write PROFILE.rankN and further processes "
                "PROFILE.PID. An earlier run's profile is replaced, but no other kind of file is.");
  explain_settings(help);
  help_prose(help, PART_STATUS, "That of the program, or else:");
  help_status(help, "2", "bad usage, or the program cannot run on the CPU");
  help_status(help, "126", "the program could not be started");
  help_status(help, "127", "the program was not found");
  help_example(help, "Profile a program, and list its source with the counts:",
               "warptally run -o x.jsonl -- ./x 1024\n"
               "warptally report --source x.jsonl");
  help_example(help, "Count every launch on the CPU:", "warptally run --device cpu --exact -- ./x");
  help_example(help, "Add hardware metrics, which `warptally query` lists:",
               "warptally run --metrics full -o x.jsonl -- ./x");
  help_example(help,
               "Write a profile for each rank:", "mpirun -n 4 warptally run -o x.%r.jsonl -- ./x");
  HELP_TOPICS(help, "sampling.md", "counters.md", "cpu.md", "processes.md");
}

const struct command run_command = {
    .name = "run",
    .usage = " [OPTIONS] -- PROGRAM [ARGUMENTS...]",
    .summary = "Run a program, write its profile, and print a summary on stderr.",
    .options =
        (const struct option[]){
            [OPTION_OUTPUT] = {"--output", "-o", "PROFILE",
                               "where to write; " PROFILE_DEFAULT_PATH " by default"},
            [OPTION_EXACT] = {"--exact", NULL, NULL, "count every launch, not a sample"},
            [OPTION_LIFETIMES] = {"--lifetimes", NULL, NULL,
                                  "also note which bytes of each buffer every launch touches"},
            [OPTION_KERNEL] = {"--kernel", NULL, "REGEX",
                               "count only kernels whose names match; all are timed"},
            [OPTION_QUIET] = {"--quiet", NULL, NULL, "print only warnings"},
            [OPTION_METRICS] = {"--metrics", NULL, "NAMES",
                                "run again for hardware metrics: basic, full, or NAME,..."},
            [OPTION_SASS] = {"--sass", NULL, NULL,
                             "run again to count kernels that have no twin, as nvcc's"},
            [OPTION_NO_SAMPLES] = {"--no-samples", NULL, NULL,
                                   "take no stall samples, and leave the GPU's counters free"},
            [OPTION_TRACE] = {"--trace", NULL, NULL,
                              "keep the whole timeline, at some cost in speed"},
            [OPTION_DEVICE] = {"--device", NULL, "DEVICE",
                               "gpu, cpu, or auto (the default): the CPU if there is no GPU"},
            [OPTION_CPU + CPU_QUEUE] = {"--cpu-queue", NULL, "WHEN",
                                        "eager, or deferred: run work only when it is waited for"},
            [OPTION_CPU + CPU_REUSE] = {"--cpu-reuse", NULL, "WHEN",
                                        "never or now: when freed addresses are handed out again"},
            [OPTION_CPU + CPU_THREADS] = {"--cpu-threads", NULL, "N",
                                          "the most threads that run a kernel"},
            [OPTION_CPU + CPU_MEMORY] = {"--cpu-memory", NULL, "SIZE",
                                         "the simulated GPU's memory, as 512M or 2GiB"},
            {0}},
    .operand_rule = OPERANDS_END_OPTIONS,
    .explain = explain,
    .run = run,
};
