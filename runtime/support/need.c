#include "support/need.h"

#include <string.h>

// By keeping a step's height until the next one's end.
static double loss_of_merging(const struct need_step *step) {
  return (double)(step[0].bytes - step[1].bytes) * (double)(step[1].allocated - step[0].allocated);
}

static void give_up_a_step(struct need_curve *curve) {
  struct need_step *end = curve->steps + --curve->count;
  struct need_step *cheapest = curve->steps;
  for (struct need_step *step = cheapest; step < end; step++)
    if (loss_of_merging(step) < loss_of_merging(cheapest))
      cheapest = step;
  cheapest[1].bytes = cheapest->bytes;
  memmove(cheapest, cheapest + 1, (size_t)(end - cheapest) * sizeof *cheapest);
}

void need_extend(struct need_curve *curve, uint64_t asked, uint64_t held) {
  uint64_t before = curve->count ? curve->steps[curve->count - 1].allocated : 0;
  uint64_t allocated = asked < INT64_MAX - before ? before + asked : INT64_MAX;
  while (curve->count && curve->steps[curve->count - 1].bytes <= held)
    curve->count--;
  if (curve->count == MOST_NEED_STEPS)
    give_up_a_step(curve);
  curve->steps[curve->count++] = (struct need_step){allocated, held};
}

uint64_t need_after(const struct need_curve *curve, uint64_t allocated) {
  uint64_t most = 0;
  for (size_t i = curve->count; i && curve->steps[i - 1].allocated > allocated; i--)
    most = curve->steps[i - 1].bytes > most ? curve->steps[i - 1].bytes : most;
  return most;
}

struct need_curve need_throughout(uint64_t bytes) {
  return (struct need_curve){{{1ULL << 62, bytes}}, 1};
}

bool is_second_allocating_thread(void) {
  static _Atomic uint64_t threads;
  static _Thread_local bool has_allocated;
  bool is_new = !has_allocated;
  has_allocated = true;
  return is_new && ++threads == 2;
}
