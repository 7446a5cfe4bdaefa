#include "queue/wording.h"

#include <stdio.h>

const char *source_words(struct arena *arena, const struct need *need) {
  if (need->source == NEED_PROFILE)
    return arena_printf(arena, "the profile %s", need->profile);
  return need->source == NEED_SIZE ? "the size on its line" : "its last run";
}

struct figure status_words(const struct job *job) {
  struct figure status = {"ok"};
  if (job->state == JOB_QUEUED || job->failure)
    return (struct figure){"not run"};
  if (job->was_stopped)
    return (struct figure){"stopped"};
  if (WIFSIGNALED(job->status))
    snprintf(status.text, sizeof status.text, "signal %d", WTERMSIG(job->status));
  else if (job->status)
    snprintf(status.text, sizeof status.text, "exit %d", WEXITSTATUS(job->status));
  return status;
}
