#include "analysis/steps.h"

#include <string.h>

void add_to_sums(struct arena *arena, struct call_sums *sums, const struct calls *calls) {
  // The text tells apart two files that have one name and no known paths.
  struct key key = make_key("%p %u %p %p", (const void *)calls->file, calls->line,
                            (const void *)calls->text, (const void *)calls->detail);
  bool is_new = false;
  struct calls *sum = map_item(arena, &sums->by_line, key.text, sizeof *sum, &is_new);
  if (is_new) {
    *sum = *calls;
    sum->kernel = NULL; // It is released with its profile.
    *APPEND(arena, sums->list) = sum;
    return;
  }
  add_capped(&sum->count, calls->count);
  add_capped(&sum->bytes, calls->bytes);
  add_capped(&sum->live_count, calls->live_count);
  add_capped(&sum->live_bytes, calls->live_bytes);
}

void add_memory_calls(struct builder *builder, const struct profile *profile) {
  struct report *report = builder->report;
  report->has_peak |= profile->has_peak;
  if (profile->peak_bytes > report->peak_bytes)
    report->peak_bytes = profile->peak_bytes;
  EACH(each, profile->calls) {
    struct calls calls = **each;
    // A program that failed or was killed never got to its frees, and leaked nothing by design.
    if (!exited_normally(&profile->process))
      calls.live_count = calls.live_bytes = 0;
    if (calls.kind == CALL_ALLOCATION)
      add_to_sums(builder->arena, &report->allocations, &calls);
    else if (calls.kind == CALL_FREE)
      add_to_sums(builder->arena, &report->frees, &calls);
    else if (calls.kind == CALL_COPY)
      add_to_sums(builder->arena, &report->copies, &calls);
  }
}

struct place place_of_calls(const struct calls *calls) {
  return (struct place){.file = calls->file ? calls->file->label : NULL,
                        .line = calls->line,
                        .text = calls->text,
                        .origin = calls->file};
}

struct place place_of_launch(const struct kernel *kernel) {
  EACH(calls, kernel->launched_at.list)
    if ((*calls)->file)
      return place_of_calls(*calls);
  return (struct place){0};
}

static int compare_calls(const void *a, const void *b) {
  const struct calls *left = *(struct calls *const *)a;
  const struct calls *right = *(struct calls *const *)b;
  if (left->bytes != right->bytes)
    return left->bytes > right->bytes ? -1 : 1;
  struct place first = place_of_calls(left);
  struct place second = place_of_calls(right);
  int order = compare_places(&first, &second);
  return order || !left->detail || !right->detail ? order : strcmp(left->detail, right->detail);
}

void sort_sums(struct call_sums *sums) {
  SORT(sums->list, compare_calls);
}
