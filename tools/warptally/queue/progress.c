#include "queue/progress.h"

#include "queue/processes.h"
#include "queue/wording.h"
#include <sys/ioctl.h>
#include <unistd.h>

#define LINGERING_NS 2000000000ULL

enum { COMMAND_BYTES = 200, USUAL_COLUMNS = 80 };

static bool has_status_line(const struct queue *queue) {
  return !queue->is_quiet && takes_escapes(stderr);
}

void erase_status(const struct queue *queue) {
  if (has_status_line(queue))
    fputs("\r\033[K", stderr);
}

void tell_start(const struct queue *queue, const struct job *job) {
  if (queue->is_quiet)
    return;
  struct arena scratch = arena_beside(queue->arena);
  erase_status(queue);
  say("job %zu starts%s%s: %.*s", job->number,
      queue->cards.count > 1 ? arena_printf(&scratch, " on GPU %s", job->card->name) : "",
      job->need.source == NEED_UNKNOWN ? " alone, since its need is unknown" : "", COMMAND_BYTES,
      job->command);
  arena_release(&scratch);
}

void tell_end(const struct queue *queue, const struct job *job) {
  struct arena scratch = arena_beside(queue->arena);
  erase_status(queue);
  if (job->failure)
    say("job %zu (line %zu) could not be started: %s", job->number, job->line, job->failure);
  else if (!has_succeeded(job) && !job->was_stopped)
    say("job %zu (line %zu) failed with %s; see %s", job->number, job->line, status_words(job).text,
        log_of(&scratch, queue, job));
  else if (!queue->is_quiet)
    say("job %zu %s after %s (%zu of %zu)", job->number,
        job->was_stopped ? "is stopped" : "is done",
        format_duration(job->end_ns - job->start_ns).text, queue->ended, queue->jobs.count);
  arena_release(&scratch);
}

static const char *word_excess(struct arena *arena, const struct tenant *tenant) {
  const struct job *job = tenant->job;
  const struct account *account = &tenant->account;
  uint64_t expected = account->overdraft ? account->expected_at_overdraft : job->expected;
  return arena_printf(
      arena, "exceeds its need: it %s %s%s, and by %s it needs %s%s%s",
      account->overdraft ? "asks for a total of" : "holds",
      format_bytes(account->overdraft ? account->overdraft : job->peak).text,
      tenant->callers > 1 ? arena_printf(arena, " in %zu processes", tenant->callers) : "",
      source_words(arena, &job->need), format_bytes(expected).text,
      job->card->name ? " with a context" : "",
      expected < account->terms.need ? " from here on" : "");
}

enum job_warning { WARN_EXCESS, WARN_REFUSAL, WARN_STRAYING, WARN_LINGERING, JOB_WARNINGS };

static const char *word_warning(struct arena *arena, const struct tenant *tenant,
                                enum job_warning which) {
  switch (which) {
  case WARN_EXCESS:
    return word_excess(arena, tenant);
  case WARN_REFUSAL:
    return arena_printf(arena,
                        "gets an out-of-memory error, since the %s can't hold what it asks for",
                        tenant->card->name ? "GPU, or the budget," : "budget");
  case WARN_STRAYING:
    return "uses another GPU than it was given, where its memory is not counted; it must leave "
           "CUDA_VISIBLE_DEVICES as it is";
  default:
    return arena_printf(arena, "has left process %d running, and keeps its share until that ends",
                        signal_session(tenant->leader, 0));
  }
}

void warn_of(const struct queue *queue, struct tenant *tenant) {
  const struct job *job = tenant->job;
  const bool is_due[JOB_WARNINGS] = {job->has_exceeded, job->was_refused, tenant->has_strayed,
                                     tenant->leaderless_ns &&
                                         queue->elapsed_ns > tenant->leaderless_ns + LINGERING_NS};
  for (enum job_warning which = 0; which < JOB_WARNINGS; which++) {
    if (!is_due[which] || tenant->warnings >> which & 1)
      continue;
    tenant->warnings |= 1U << which;
    struct arena scratch = arena_beside(queue->arena);
    erase_status(queue);
    say("warning: job %zu (line %zu) %s", job->number, job->line,
        word_warning(&scratch, tenant, which));
    arena_release(&scratch);
  }
}

// The cursor stays at the start of the line, and the line never wraps.
void draw_status(const struct queue *queue, struct tenants tenants) {
  if (!has_status_line(queue))
    return;
  size_t waiting = 0;
  EACH(tenant, tenants)
    waiting += tenant->job && is_waiting(&tenant->account);
  uint64_t used = 0;
  uint64_t budget = 0;
  EACH(card, queue->cards) {
    used += bank_in_use(&card->bank);
    budget += card->bank.budget;
  }
  struct winsize size = {0};
  int columns =
      !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : USUAL_COLUMNS;
  char line[256];
  snprintf(line, sizeof line, "%zu of %zu done, %zu running, %zu waiting for memory; %s of %s; %s",
           queue->ended, queue->jobs.count, queue->started - queue->ended - waiting, waiting,
           format_bytes(used).text, format_bytes(budget).text,
           format_duration(queue->elapsed_ns).text);
  fprintf(stderr, "\r%.*s\033[K\r", columns - 1, line);
}
