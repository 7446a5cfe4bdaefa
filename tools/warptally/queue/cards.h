// The GPUs that jobs can go to, or the CPU executor in their place, and which one takes a job.
#ifndef WARPTALLY_QUEUE_CARDS_H
#define WARPTALLY_QUEUE_CARDS_H

#include "queue/bank.h"
#include "queue/job.h"
#include "queue/survey.h"

// Each has all of the one before it.
enum sharing { SHARE_NONE, SHARE_BY_PEAK, SHARE_EAGER_FREE, SHARE_EAGER_LAUNCH, SHARINGS };
extern const char *const sharing_names[SHARINGS + 1];

struct card {
  const char *name;               // As CUDA_VISIBLE_DEVICES takes it; null for the CPU executor.
  const struct surveyed_gpu *gpu; // Zeroed for the CPU executor.
  void *nvml;                     // Null unless NVML tells what our processes hold.
  struct bank bank;
  bool has_lone_job;
  uint64_t peak; // Of all its jobs together.
};

struct cards {
  struct card *items;
  size_t count;
  enum sharing sharing;
  size_t most_jobs; // On each.
};

// `budget` is each one's, and zero for all that is free. Both add none after saying why.
void add_gpus(struct arena *arena, struct cards *cards, const struct gpu_survey *survey,
              uint64_t budget);
void add_cpu(struct arena *arena, struct cards *cards, uint64_t budget);

// With the contexts that the job has on this card.
uint64_t bytes_on(const struct card *card, const struct need *need);
struct terms terms_on(const struct cards *cards, const struct card *card, const struct need *need);

// The one that would have the most memory to spare beside this need.
const struct card *roomiest_card(const struct cards *cards, const struct need *need);
// The one with the fewest jobs where this one fits, or else the one with the most room where it may
// start ahead of its memory. Null if it has to wait.
struct card *place_job(const struct cards *cards, const struct need *need);

#endif
