#include "memory/origins.h"

#include "memory/reaches.h"
#include "profile/writer.h"
#include "support/hash.h"
#include <stdlib.h>
#include <string.h>

struct provenance {
  struct provenance *next;
  struct provenance *next_at_frame;
  uint32_t id;
  struct frame *frame;
  enum allocator allocator;
  char *verdict;
  bool is_proved;
  uint64_t peak_step; // That its sums speak of.
  struct sums sums;
  bool has_changed;      // Since the last draft.
  struct sums *draft;    // Null unless one is being made.
  uint64_t written_hash; // Of the last.
};

static struct provenance *origins;

struct provenance *origin_of(struct frame *frame, enum allocator allocator) {
  struct provenance *origin = frame->origins;
  while (origin && origin->allocator != allocator)
    origin = origin->next_at_frame;
  if (origin)
    return origin;
  origin = calloc(1, sizeof *origin);
  if (!origin)
    return NULL;
  origin->next = origins;
  origin->next_at_frame = frame->origins;
  origin->id = origins ? origins->id + 1 : 1;
  origin->frame = frame;
  origin->allocator = allocator;
  return origins = frame->origins = origin;
}

struct frame *origin_frame(const struct provenance *origin) {
  return frame_outside_wrappers(origin->frame);
}

void origin_set_verdict(struct provenance *origin, bool is_proved, const char *text) {
  if (origin->verdict || !text)
    return;
  origin->verdict = strdup(text);
  origin->is_proved = is_proved;
  origin->has_changed = true;
  origin->written_hash = 0;
}

static void follow_peak(struct provenance *origin, uint64_t peak_step) {
  if (origin->peak_step == peak_step)
    return;
  origin->peak_step = peak_step;
  origin->has_changed |= origin->sums.tallies[ASPECT_AT_PEAK].count > 0;
  for (enum aspect aspect = ASPECT_AT_PEAK; aspect < ASPECTS; aspect++)
    origin->sums.tallies[aspect] = (struct tally){0};
}

struct sums *origin_sums(struct provenance *origin, uint64_t peak_step) {
  follow_peak(origin, peak_step);
  origin->has_changed = true;
  return &origin->sums;
}

void origins_begin_draft(uint64_t peak_step) {
  for (struct provenance *origin = origins; origin; origin = origin->next)
    follow_peak(origin, peak_step);
}

// If memory has run out, the allocation is left out of this draft.
struct sums *origin_draft(struct provenance *origin) {
  static struct sums discarded;
  if (!origin->draft) {
    origin->draft = malloc(sizeof *origin->draft);
    if (origin->draft)
      *origin->draft = origin->sums;
  }
  return origin->draft ? origin->draft : &discarded;
}

static void record_unless_zero(const char *key, uint64_t value) {
  if (value)
    record_number(key, value);
}

static void record_example(const struct example *example) {
  record_enter("example", '{');
  record_number("bytes", example->bytes);
  record_unless_zero("launches", example->launches);
  record_unless_zero("used_bytes", example->used_bytes);
  for (enum example_frame i = 0; i < EXAMPLE_FRAMES; i++)
    record_frame(example_frame_name(i), example->frames[i]);
  record_flag("repeated", example->flags & EXAMPLE_REPEATED);
  record_flag("before_repeated", example->flags & EXAMPLE_BEFORE_REPEATED);
  record_flag("presumed", example->flags & EXAMPLE_PRESUMED);
  record_flag("hidden", example->flags & EXAMPLE_HIDDEN);
  record_leave('}');
}

static void record_tally(const char *key, const struct tally *tally) {
  record_enter(key, '{');
  record_number("count", tally->count);
  record_number("bytes", tally->bytes);
  record_unless_zero("handled_bytes", tally->handled_bytes);
  record_unless_zero("proved_bytes", tally->proved_bytes);
  record_unless_zero("first_step", tally->first_step);
  if (tally->byte_launches > 0)
    record_real("byte_launches", tally->byte_launches);
  if (tally->byte_seconds > 0)
    record_real("byte_seconds", tally->byte_seconds);
  record_doubts((unsigned)tally->doubts);
  record_example(&tally->example);
  record_leave('}');
}

static void write_origin(const struct provenance *origin, const struct sums *sums) {
  frame_describe(origin->frame);
  for (enum aspect aspect = 0; aspect < ASPECTS; aspect++)
    for (enum example_frame i = 0; i < EXAMPLE_FRAMES; i++)
      frame_describe(sums->tallies[aspect].example.frames[i]);
  record_begin("lifetimes");
  record_number("id", origin->id);
  record_frame("frame", origin_frame(origin));
  record_frame("call", origin->frame);
  record_string("allocator", allocator_name(origin->allocator));
  record_string("verdict", origin->verdict);
  record_flag("proved", origin->is_proved);
  record_unless_zero("padding_bytes", sums->padding_bytes);
  for (enum aspect aspect = 0; aspect < ASPECTS; aspect++)
    if (sums->tallies[aspect].count)
      record_tally(aspect_name(aspect), &sums->tallies[aspect]);
  record_end();
}

void origins_write_draft(void) {
  for (struct provenance *origin = origins; origin; origin = origin->next) {
    if (!origin->draft && !origin->has_changed)
      continue;
    const struct sums *sums = origin->draft ? origin->draft : &origin->sums;
    uint64_t hash = hash_bytes(EMPTY_HASH, (const char *)sums, sizeof *sums);
    if (hash != origin->written_hash)
      write_origin(origin, sums);
    origin->written_hash = hash;
    origin->has_changed = false;
    free(origin->draft);
    origin->draft = NULL;
  }
}
