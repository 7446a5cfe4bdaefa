#include "analysis/steps.h"

#include <string.h>

void add_to_sums(struct arena *arena, struct call_sums *sums, const struct calls *calls) {
  const char *key = arena_printf(arena, "%u %s %s", calls->line, calls->detail ? calls->detail : "",
                                 calls->file ? calls->file : "");
  struct calls *sum = map_get(&sums->by_line, key);
  if (!sum) {
    sum = *APPEND(arena, sums->list) = ARENA_NEW(arena, struct calls, 1);
    *sum = *calls;
    map_put(arena, &sums->by_line, key, sum);
    return;
  }
  sum->count += calls->count;
  sum->bytes += calls->bytes;
  sum->live_count += calls->live_count;
  sum->live_bytes += calls->live_bytes;
}

void add_memory_calls(struct builder *builder, const struct profile *profile) {
  struct report *report = builder->report;
  report->has_peak |= profile->has_peak;
  if (profile->peak_bytes > report->peak_bytes)
    report->peak_bytes = profile->peak_bytes;
  EACH(each, profile->calls) {
    struct calls calls = **each;
    // A program that failed or was killed never got to its frees, and leaked nothing by design.
    if (!profile->exited_normally)
      calls.live_count = calls.live_bytes = 0;
    if (calls.kind == CALL_ALLOCATION)
      add_to_sums(builder->arena, &report->allocations, &calls);
    else if (calls.kind == CALL_FREE)
      add_to_sums(builder->arena, &report->frees, &calls);
    else if (calls.kind == CALL_COPY)
      add_to_sums(builder->arena, &report->copies, &calls);
  }
}

static int compare_calls(const void *a, const void *b) {
  const struct calls *left = *(struct calls *const *)a;
  const struct calls *right = *(struct calls *const *)b;
  if (left->bytes != right->bytes)
    return left->bytes > right->bytes ? -1 : 1;
  int order = compare_places(&(struct place){.file = left->file, .line = left->line},
                             &(struct place){.file = right->file, .line = right->line});
  return order || !left->detail || !right->detail ? order : strcmp(left->detail, right->detail);
}

void sort_sums(struct call_sums *sums) {
  SORT(sums->list, compare_calls);
}
