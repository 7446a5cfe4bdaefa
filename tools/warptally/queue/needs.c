// Where each job's need comes from: its line, or else the newer of a profile and the queue's
// memory.
#include "queue/queue.h"

#include "queue/profiled.h"
#include "queue/remembered.h"
#include "queue/wording.h"
#include "support/units.h"

static struct need or_newer_memory(const struct queue *queue, const struct job *job,
                                   struct need need) {
  struct need recalled = recall_need(queue->arena, queue->needs_folder, job);
  return recalled.written_ns > need.written_ns ? recalled : need;
}

void refresh_need(const struct queue *queue, struct job *job) {
  if (!job->has_stated_need)
    job->need = or_newer_memory(queue, job, job->need);
}

static const char *vet_need(const struct queue *queue, const struct job *job) {
  const struct need *need = &job->need;
  const struct card *card = roomiest_card(&queue->cards, need);
  uint64_t bytes = bytes_on(card, need);
  if (bytes <= card->bank.budget)
    return NULL;
  struct arena *arena = queue->arena;
  const char *context = bytes > need->bytes ? arena_printf(arena, " and %s for its context",
                                                           format_bytes(bytes - need->bytes).text)
                                            : "";
  return arena_printf(arena, "the job needs %s (by %s)%s, and the budget is %s%s",
                      format_bytes(need->bytes).text, source_words(arena, need), context,
                      format_bytes(card->bank.budget).text,
                      job->has_stated_need ? "" : "; if it needs less now, put a size before it");
}

// A size says less than a run has shown, but that run still tells how long the job takes alone.
static const char *find_need(const struct queue *queue, struct profiled *profiled,
                             struct job *job) {
  job->key = key_of_job(queue->arena, job, profiled->is_on_cpu);
  if (job->need.source == NEED_PROFILE)
    return read_stated_profile(profiled, &job->need);
  struct need shown = or_newer_memory(queue, job, find_profiled_need(profiled, job));
  if (job->has_stated_need)
    job->need.solo_ns = shown.solo_ns;
  else
    job->need = shown;
  return NULL;
}

bool find_needs(struct queue *queue, const char *profiles, struct mistakes *mistakes) {
  struct profiled profiled = {.arena = queue->arena, .is_on_cpu = !queue->driver};
  const char *problem = index_profiles(&profiled, profiles ? profiles : ".");
  if (problem && profiles) {
    say("%s", problem);
    return false;
  }
  for (size_t i = 0; i < queue->jobs.count && !has_enough(mistakes); i++) {
    struct job *job = &queue->jobs.items[i];
    problem = find_need(queue, &profiled, job);
    tell_mistake(mistakes, job->line, problem ? problem : vet_need(queue, job));
  }
  return true;
}
