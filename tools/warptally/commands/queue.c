#include "commands/command.h"

#include "commands/device.h"
#include "queue/folder.h"
#include "queue/job_file.h"
#include "queue/size.h"
#include "queue/summary.h"
#include "support/child.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

enum {
  QUEUE_MEMORY,
  QUEUE_SHARE,
  QUEUE_JOBS,
  QUEUE_DEVICE,
  QUEUE_PROFILES,
  QUEUE_FOLDER,
  QUEUE_FORMAT,
  QUEUE_DRY_RUN,
  QUEUE_QUIET,
};
enum { USUAL_JOBS = 16 };

struct settings {
  uint64_t budget; // Zero for all that is free.
  enum device_choice device;
  const char *folder;
  bool is_json;
};

static bool read_budget_size(struct arena *arena, const char *value, uint64_t *budget) {
  if (!value)
    return true;
  const char *text = value + count_blanks(value);
  struct typed_size size = read_size(arena, text);
  *budget = size.bytes;
  if (size.bytes && !text[size.length + count_blanks(text + size.length)])
    return true;
  if (size.problem)
    say("--memory: %s", size.problem);
  else
    say("--memory takes a size such as 512M or 20GiB, and not '%s'", value);
  return false;
}

static bool read_sharing(struct arena *arena, const char *value, struct cards *cards) {
  for (cards->sharing = 0; cards->sharing < SHARINGS; cards->sharing++)
    if (!strcmp(value ? value : "eager-launch", sharing_names[cards->sharing]))
      return true;
  say("--share can't be '%s'; %s", value,
      suggest(arena, value, sharing_names, "it takes none, peak, eager-free or eager-launch"));
  return false;
}

static bool read_most_jobs(const char *value, struct cards *cards) {
  char *rest = NULL;
  cards->most_jobs = value ? strtoul(value, &rest, 10) : USUAL_JOBS;
  if ((!rest || !*rest) && cards->most_jobs && cards->most_jobs <= MOST_ACCOUNTS)
    return true;
  say("--jobs takes a whole number from 1 to %d, and not '%s'", MOST_ACCOUNTS, value);
  return false;
}

static bool read_device(const char *option, enum device_choice *device) {
  const char *value = option ? option : getenv(DEVICE_VARIABLE);
  *device = option || (value && *value) ? parse_device(value) : DEVICE_AUTO;
  if (*device == DEVICE_UNKNOWN)
    say("%s takes " DEVICE_VALUES ", and not '%s'", option ? "--device" : DEVICE_VARIABLE, value);
  return *device != DEVICE_UNKNOWN;
}

static bool read_settings(struct queue *queue, const struct arguments *arguments,
                          struct settings *settings) {
  static const char *const formats[] = {"text", "json", NULL};
  const char *const *values = arguments->values;
  int format = choose_format(queue->arena, values[QUEUE_FORMAT], formats);
  settings->is_json = format > 0;
  settings->folder = values[QUEUE_FOLDER] ? values[QUEUE_FOLDER] : DEFAULT_QUEUE_FOLDER;
  queue->needs_folder = arena_printf(queue->arena, "%s/needs", settings->folder);
  queue->is_quiet = values[QUEUE_QUIET];
  if (format < 0 || !read_budget_size(queue->arena, values[QUEUE_MEMORY], &settings->budget) ||
      !read_sharing(queue->arena, values[QUEUE_SHARE], &queue->cards) ||
      !read_most_jobs(values[QUEUE_JOBS], &queue->cards) ||
      !read_device(values[QUEUE_DEVICE], &settings->device))
    return false;
  if (!*settings->folder)
    say("--folder needs the name of a folder");
  else if (arguments->operands.count != 1)
    say("queue takes one file with a command on each line, as in: warptally queue jobs.txt");
  return *settings->folder && arguments->operands.count == 1;
}

static bool read_jobs(struct queue *queue, struct mistakes *mistakes) {
  bool is_standard = !strcmp(mistakes->path, "-");
  FILE *file = is_standard ? stdin : fopen(mistakes->path, "re");
  if (!file) {
    say("cannot open %s: %s", mistakes->path, strerror(errno));
    return false;
  }
  mistakes->path = is_standard ? "stdin" : mistakes->path;
  queue->jobs = read_job_file(queue->arena, file, &queue->shell, mistakes);
  if (!is_standard)
    fclose(file);
  if (!queue->jobs.count && !mistakes->count)
    say("%s has no jobs; write a command on each line, as in: 2G ./x", mistakes->path);
  return queue->jobs.count;
}

static bool find_cards(struct queue *queue, const struct settings *settings) {
  struct gpu_survey *survey = ARENA_NEW(queue->arena, struct gpu_survey, 1);
  if (settings->device != DEVICE_CPU)
    survey_gpus(survey);
  if (settings->device == DEVICE_GPU && *survey->error) {
    say("no GPU can be used (%s); see `warptally doctor`, or add --device cpu", survey->error);
    return false;
  }
  if (*survey->error && !queue->is_quiet)
    say(DEVICE_FALLBACK_NOTE, survey->error);
  enum device_choice device = survey->count ? DEVICE_GPU : DEVICE_CPU;
  if (prepare_device(queue->arena, device, queue->shell.path, true) != device)
    return false;
  queue->driver = device == DEVICE_GPU ? survey->driver_path : NULL;
  if (device == DEVICE_GPU)
    add_gpus(queue->arena, &queue->cards, survey, settings->budget);
  else
    add_cpu(queue->arena, &queue->cards, settings->budget);
  return queue->cards.count;
}

static int conclude(const struct queue *queue, const struct settings *settings) {
  bool is_kept = keep_summary(queue);
  (settings->is_json ? write_queue_json : write_queue_text)(queue, stdout);
  fflush(stdout);
  if (queue->stop_signal)
    return pass_on_ending(W_EXITCODE(0, queue->stop_signal));
  EACH(job, queue->jobs)
    if (!has_succeeded(job))
      return STATUS_CHECK_FAILED;
  return is_kept ? STATUS_OK : STATUS_BAD_INPUT;
}

static int run_queue(struct arena *arena, const struct arguments *arguments) {
  struct queue queue = {.arena = arena, .shell = find_shell(arena)};
  struct settings settings = {0};
  if (!read_settings(&queue, arguments, &settings))
    return STATUS_BAD_INPUT;
  signal(SIGCHLD, SIG_DFL); // Statuses are lost while it is ignored.
  struct mistakes mistakes = {.path = arguments->operands.items[0]};
  bool is_ready = read_jobs(&queue, &mistakes) && !has_enough(&mistakes) &&
                  find_cards(&queue, &settings) &&
                  find_needs(&queue, arguments->values[QUEUE_PROFILES], &mistakes);
  if (mistakes.count)
    say("no job was started%s", has_enough(&mistakes) ? ", and there may be more mistakes" : "");
  if (!is_ready || mistakes.count)
    return STATUS_BAD_INPUT;
  if (arguments->values[QUEUE_DRY_RUN]) {
    (settings.is_json ? write_queue_json : write_plan_text)(&queue, stdout);
    return STATUS_OK;
  }
  if (!make_run_folder(&queue, settings.folder) || !run_jobs(&queue))
    return STATUS_BAD_INPUT;
  return conclude(&queue, &settings);
}

static void explain(struct help *help) {
  help_describe(
      help,
      "Each line of JOBFILE is a shell command, and gets one of this node's GPUs. Jobs share a "
      "GPU as far as their memory allows: one that does not fit yet starts anyway, and waits "
      "inside the allocation until another has freed enough. Programs need no change, and "
      "need not be built with `warptally cc`.");
  help_listing(help, PART_DESCRIPTION,
               "A job's need comes from its line, from a profile of the same command, or from its "
               "last run. A job with none of these runs alone:",
               "2G ./solve a.dat\n"
               "profile=big.jsonl ./solve b.dat\n"
               "./solve c.dat   # by a profile in this folder, or alone");
  help_describe(help, "Ctrl-C stops the jobs. If the queue is killed, those that run carry on.");
  help_entry(help, PART_ENVIRONMENT, DEVICE_VARIABLE, "the default for `--device`");
  help_status(help, "0", "every job succeeded");
  help_status(help, "1", "a job failed");
  help_status(help, "2", "bad usage, or a mistake in the job file; no job has started");
  help_example(help,
               "Run the jobs within 20 GiB of each GPU:", "warptally queue --memory 20G jobs.txt");
  help_example(help, "See what each job is taken to need:", "warptally queue --dry-run jobs.txt");
  HELP_TOPICS(help, "queue.md");
}

const struct command queue_command = {
    .name = "queue",
    .usage = " [OPTIONS] JOBFILE",
    .summary = "Run a file of jobs, sharing each GPU by their need for memory.",
    .options =
        (const struct option[]){
            [QUEUE_MEMORY] = {"--memory", NULL, "SIZE",
                              "the budget on each GPU; by default all that is free"},
            [QUEUE_SHARE] = {"--share", NULL, "HOW",
                             "none, peak, eager-free, or eager-launch (the default)"},
            [QUEUE_JOBS] = {"--jobs", "-j", "N", "the most jobs at a time on each GPU (16)"},
            [QUEUE_DEVICE] = {"--device", NULL, "DEVICE", DEVICE_VALUES},
            [QUEUE_PROFILES] = {"--profiles", NULL, "FOLDER",
                                "look for the jobs' profiles there, and not in this folder"},
            [QUEUE_FOLDER] = {"--folder", NULL, "FOLDER",
                              "keep logs and needs there (" DEFAULT_QUEUE_FOLDER ")"},
            [QUEUE_FORMAT] = {"--format", NULL, "FORMAT",
                              "the summary's: text (the default) or json"},
            [QUEUE_DRY_RUN] = {"--dry-run", NULL, NULL,
                               "check the file and list the needs; run nothing"},
            [QUEUE_QUIET] = {"--quiet", NULL, NULL,
                             "print only the summary, failures and warnings"},
            {0}},
    .operand_rule = OPERANDS_ANYWHERE,
    .explain = explain,
    .run = run_queue,
};
