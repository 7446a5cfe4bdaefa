#include "queue/progress.h"

#include "queue/wording.h"
#include <sys/ioctl.h>
#include <unistd.h>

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

void tell_excess(const struct queue *queue, const struct tenant *tenant) {
  const struct job *job = tenant->job;
  const struct account *account = &tenant->account;
  struct arena scratch = arena_beside(queue->arena);
  uint64_t expected = account->overdraft ? account->expected_at_overdraft : job->expected;
  erase_status(queue);
  say("warning: job %zu (line %zu) exceeds its need: it %s %s, and by %s it needs %s%s%s",
      job->number, job->line, account->overdraft ? "asks for a total of" : "holds",
      format_bytes(account->overdraft ? account->overdraft : job->peak).text,
      source_words(&scratch, &job->need), format_bytes(expected).text,
      job->card->name ? " with its context" : "",
      expected < account->terms.need ? " from here on" : "");
  arena_release(&scratch);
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
