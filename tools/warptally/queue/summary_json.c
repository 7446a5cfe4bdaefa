#include "queue/summary.h"

#include "output/json_writer.h"

enum { SUMMARY_VERSION = 1 };

static const char *outcome_of(const struct job *job) {
  if (job->state != JOB_ENDED || job->failure)
    return "not-run";
  if (job->was_stopped)
    return "stopped";
  return job->status ? "failed" : "ok";
}

static void put_need(struct json *json, const struct need *need) {
  static const char *const sources[] = {"unknown", "size", "profile", "remembered"};
  open_nested(json, "need", '{');
  put_string(json, "source", sources[need->source]);
  put_number_if(json, "bytes", need->source != NEED_UNKNOWN, need->bytes);
  put_string(json, "profile", need->profile);
  put_number_if(json, "solo_ns", need->solo_ns, need->solo_ns);
  close_nested(json, '}');
}

static void put_job(struct json *json, const struct queue *queue, const struct job *job) {
  struct arena scratch = arena_beside(queue->arena);
  bool has_run = job->state == JOB_ENDED && !job->failure;
  open_nested(json, NULL, '{');
  put_number(json, "job", job->number);
  put_number(json, "line", job->line);
  put_string(json, "command", job->command);
  put_need(json, &job->need);
  put_string(json, "outcome", outcome_of(job));
  put_number_if(json, "exit_status", has_run && WIFEXITED(job->status), WEXITSTATUS(job->status));
  put_number_if(json, "signal", has_run && WIFSIGNALED(job->status), WTERMSIG(job->status));
  put_string(json, "gpu", job->card ? job->card->name : NULL);
  put_number_if(json, "start_ns", has_run, job->start_ns);
  put_number_if(json, "end_ns", has_run, job->end_ns);
  put_number_if(json, "wait_ns", has_run, wait_ns_of(job));
  put_number_if(json, "allocation_wait_ns", has_run, job->blocked_ns);
  put_number_if(json, "run_ns", has_run, run_ns_of(job));
  put_number_if(json, "peak_bytes", job->was_seen || job->peak, job->peak);
  put_real_if(json, "slowdown", slowdown_of(job) > 0, slowdown_of(job));
  put_flag(json, "shared", job->has_shared);
  put_flag(json, "exceeded", job->has_exceeded);
  put_flag(json, "refused", job->was_refused);
  put_string(json, "log", has_run ? log_of(&scratch, queue, job) : NULL);
  close_nested(json, '}');
  arena_release(&scratch);
}

static void put_card(struct json *json, const struct queue *queue, const struct card *card) {
  open_nested(json, NULL, '{');
  put_string(json, "gpu", card->name);
  put_number(json, "budget_bytes", card->bank.budget);
  put_number(json, "context_bytes", card->gpu->context_bytes);
  put_number_if(json, "peak_bytes", queue->started, card->peak);
  put_flag(json, "has_driver_memory", card->nvml);
  close_nested(json, '}');
}

void write_queue_json(const struct queue *queue, FILE *out) {
  struct json json = {.out = out};
  open_nested(&json, NULL, '{');
  put_string(&json, "format", "warptally-queue");
  put_number(&json, "version", SUMMARY_VERSION);
  put_string(&json, "device", queue->driver ? "gpu" : "cpu");
  put_string(&json, "share", sharing_names[queue->cards.sharing]);
  put_number_if(&json, "elapsed_ns", queue->started, queue->elapsed_ns);
  open_nested(&json, "gpus", '[');
  EACH(card, queue->cards)
    put_card(&json, queue, card);
  close_nested(&json, ']');
  open_nested(&json, "jobs", '[');
  EACH(job, queue->jobs)
    put_job(&json, queue, job);
  close_nested(&json, ']');
  close_nested(&json, '}');
  fputc('\n', out);
}
