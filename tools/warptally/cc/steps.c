// Runs a plan's commands, and explains the errors that have a known cure.
#include "cc/plan.h"

#include "cc/diagnosis.h"
#include "cc/mending.h"
#include "output/terminal.h"
#include "support/child.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void show(struct arena *arena, const struct step *step) {
  words line = {0};
  if (step->folder)
    ADD(arena, line, "cd", quoted_to_show(arena, step->folder), "&&");
  EACH(word, step->command)
    ADD(arena, line, quoted_to_show(arena, *word));
  fprintf(stderr, "#$ %s\n", join(arena, line, " "));
}

static int run_command(struct arena *arena, words given, const char *folder) {
  words command = {0};
  add_list(arena, &command, given);
  *APPEND(arena, command) = NULL;
  int here = folder ? open(".", O_PATH | O_CLOEXEC) : -1;
  int status = 0;
  int error = folder && chdir(folder)
                  ? errno
                  : run_child((char *const *)command.items, STDOUT_FILENO, &status);
  signal(SIGPIPE, SIG_DFL); // For the next command to inherit.
  if (here >= 0) {
    error = fchdir(here) ? errno : error;
    close(here);
  }
  if (error)
    say("cannot run %s: %s", command.items[0], strerror(error));
  return error ? W_EXITCODE(2, 0) : status;
}

// Gives its messages as a file, or null if they had to go straight to stderr.
static FILE *run_logged(struct arena *arena, words command, const char *folder, int *status) {
  int log = memfd_create("messages", MFD_CLOEXEC);
  int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  FILE *messages = log < 0 || original < 0 ? NULL : fdopen(log, "r");
  if (messages)
    dup2(log, STDERR_FILENO);
  *status = run_command(arena, command, folder);
  if (messages)
    dup2(original, STDERR_FILENO);
  if (original >= 0)
    close(original);
  return messages && !fseek(messages, 0, SEEK_SET) ? messages : NULL;
}

// By any of the flags for that: -fcolor-diagnostics, -fdiagnostics-color, a linker's and so on.
static bool asks_for_colour(words command) {
  EACH(word, command)
    if (**word == '-' && (strstr(*word, "color-diagnostics") || strstr(*word, "diagnostics-color")))
      return true;
  return false;
}

static int run_tool(const struct plan *plan, const struct step *step) {
  struct arena *arena = plan->build->arena;
  bool is_clang = step->command.items[0] == plan->tools.clang;
  words command = {0};
  ADD(arena, command, step->command.items[0]);
  if (is_clang && terminal_for(stderr).has_colour)
    ADD(arena, command, "-fcolor-diagnostics");
  add_list(arena, &command, (words){step->command.items + 1, step->command.count - 1});

  int status = 0;
  FILE *messages = run_logged(arena, command, step->folder, &status);
  words mending = is_clang && messages && status ? mend_sources(plan, messages) : (words){0};
  if (mending.count) {
    fclose(messages);
    add_list(arena, &command, mending);
    messages = run_logged(arena, command, step->folder, &status);
  }
  if (!messages)
    return status;
  if (!fseek(messages, 0, SEEK_SET))
    pass_on_messages(messages, status != 0, asks_for_colour(command));
  fclose(messages);
  return status;
}

int run_steps(struct plan *plan) {
  const struct build *build = plan->build;
  EACH(step, plan->steps) {
    bool is_only_shown = build->settings[SET_DRY_RUN] ||
                         (has_word(build->common, "-###") && !has_word(step->command, "-###"));
    if (is_only_shown || build->settings[SET_VERBOSE])
      show(build->arena, step);
    if (is_only_shown)
      continue;
    int status =
        step->is_users ? run_command(build->arena, step->command, NULL) : run_tool(plan, step);
    if (status)
      return status;
    if (step->dependencies.output && !has_word(step->command, "-###") &&
        !join_dependencies(build->arena, &step->dependencies))
      return W_EXITCODE(2, 0);
  }
  plan->steps.count = 0;
  return 0;
}
