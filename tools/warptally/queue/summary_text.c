#include "queue/summary.h"

#include "queue/wording.h"
#include "support/compare.h"

enum { MOST_COLUMNS = 10, COMMAND_WIDTH = 60, MOST_LISTED = 8, LEAST_WAIT_NS = 1000000 };

// The last cell is the command.
struct row {
  const char *cells[MOST_COLUMNS + 1];
  enum style style;
};

typedef LIST(struct row) row_list;

static void put_rows(row_list rows, FILE *out, size_t last_width) {
  struct terminal terminal = terminal_for(out);
  size_t widths[MOST_COLUMNS] = {0};
  EACH(row, rows)
    for (size_t i = 0; row->cells[i + 1]; i++)
      widths[i] = larger(widths[i], text_width(row->cells[i], COMMAND_WIDTH));
  EACH(row, rows) {
    size_t i = 0;
    for (; row->cells[i + 1]; i++) {
      put_cell(&terminal, row->style, row->cells[i], widths[i]);
      fputs("  ", out);
    }
    set_style(&terminal, row->style);
    put_text(&terminal, row->cells[i], last_width);
    set_style(&terminal, STYLE_PLAIN);
    fputc('\n', out);
  }
}

static const char *cell_if(struct arena *arena, bool is_known, struct figure figure) {
  return is_known ? arena_string(arena, figure.text) : "-";
}

void write_plan_text(const struct queue *queue, FILE *out) {
  static const char *const sources[] = {"runs alone", "size", "", "last run"};
  struct arena *arena = queue->arena;
  row_list rows = {0};
  *APPEND(arena, rows) = (struct row){{"job", "need", "from", "command"}, STYLE_BOLD};
  EACH(job, queue->jobs) {
    const struct need *need = &job->need;
    *APPEND(arena, rows) =
        (struct row){{arena_printf(arena, "%zu", job->number),
                      cell_if(arena, need->source != NEED_UNKNOWN, format_bytes(need->bytes)),
                      need->profile ? need->profile : sources[need->source], job->command},
                     STYLE_PLAIN};
  }
  put_rows(rows, out, UNLIMITED);
  fputc('\n', out);
  struct terminal terminal = terminal_for(out);
  EACH(card, queue->cards) {
    const char *name = card->name ? arena_printf(arena, "GPU %s", card->name) : "The CPU executor";
    put_text(&terminal, name, UNLIMITED);
    fprintf(out, " has a budget of %s", format_bytes(card->bank.budget).text);
    if (card->name)
      fprintf(out, ", and each job's context takes %s of it",
              format_bytes(card->gpu->context_bytes).text);
    fputs(".\n", out);
  }
}

static struct row row_of(const struct queue *queue, const struct job *job) {
  struct arena *arena = queue->arena;
  bool has_run = job->state == JOB_ENDED && !job->failure;
  bool has_need = has_run && job->need.source != NEED_UNKNOWN;
  struct row row = {.style = has_succeeded(job) || !has_run ? STYLE_PLAIN : STYLE_ALERT};
  const char **cell = row.cells;
  *cell++ = arena_printf(arena, "%zu", job->number);
  *cell++ = arena_string(arena, status_words(job).text);
  if (queue->cards.count > 1)
    *cell++ = job->card ? job->card->name : "-";
  *cell++ = cell_if(arena, has_run,
                    wait_ns_of(job) < LEAST_WAIT_NS ? (struct figure){"0"}
                                                    : format_duration(wait_ns_of(job)));
  *cell++ = cell_if(arena, has_run, format_duration(run_ns_of(job)));
  *cell++ = cell_if(arena, job->was_seen || job->peak, format_bytes(job->peak));
  *cell++ = cell_if(arena, has_need, format_bytes(job->expected + job->need.growth));
  *cell++ = slowdown_of(job) > 0 ? arena_printf(arena, "%.2fx", slowdown_of(job)) : "-";
  *cell = job->command;
  return row;
}

static bool has_exceeded(const struct job *job) {
  return job->has_exceeded;
}

static bool was_refused(const struct job *job) {
  return job->was_refused;
}

static bool was_unseen(const struct job *job) {
  return has_succeeded(job) && !job->was_seen;
}

static void put_note(const struct queue *queue, FILE *out, bool (*applies)(const struct job *),
                     const char *text) {
  size_t count = 0;
  EACH(job, queue->jobs)
    count += applies(job);
  if (!count)
    return;
  fprintf(out, "%s: job%s", text, count > 1 ? "s" : "");
  size_t listed = 0;
  EACH(job, queue->jobs)
    if (applies(job) && listed < MOST_LISTED)
      fprintf(out, "%s %zu", listed++ ? "," : "", job->number);
  if (count > listed)
    fprintf(out, " and %zu more", count - listed);
  fputs(".\n", out);
}

static void put_totals(const struct queue *queue, FILE *out) {
  struct terminal terminal = terminal_for(out);
  size_t succeeded = 0;
  EACH(job, queue->jobs)
    succeeded += has_succeeded(job);
  fprintf(out, "\n%zu of %zu job%s succeeded, in %s%s.\n", succeeded, queue->jobs.count,
          queue->jobs.count == 1 ? "" : "s", format_duration(queue->elapsed_ns).text,
          queue->driver ? "" : " on the CPU executor");
  EACH(card, queue->cards) {
    fprintf(out, "At most %s of %s was in use%s", format_bytes(card->peak).text,
            format_bytes(card->bank.budget).text, card->name ? " on GPU " : "");
    put_text(&terminal, card->name ? card->name : "", UNLIMITED);
    fputs(card->name && !card->nvml
              ? ", by allocations and contexts; what the driver took beyond them is not measured.\n"
              : ".\n",
          out);
  }
  put_note(queue, out, has_exceeded, "Exceeded the need");
  put_note(queue, out, was_refused, "Got an out-of-memory error from the queue");
  put_note(queue, out, was_unseen, "Made no allocation that the queue could see");
  fputs("Logs: ", out);
  put_text(&terminal, queue->run_folder, UNLIMITED);
  fputc('\n', out);
}

void write_queue_text(const struct queue *queue, FILE *out) {
  static const struct row headings[] = {
      {{"job", "status", "waited", "ran", "peak", "need", "slow-down", "command"}, STYLE_BOLD},
      {{"job", "status", "GPU", "waited", "ran", "peak", "need", "slow-down", "command"},
       STYLE_BOLD}};
  row_list rows = {0};
  *APPEND(queue->arena, rows) = headings[queue->cards.count > 1];
  EACH(job, queue->jobs) {
    struct row row = row_of(queue, job);
    *APPEND(queue->arena, rows) = row;
  }
  put_rows(rows, out, COMMAND_WIDTH);
  put_totals(queue, out);
}
