#include "program/steps.h"

#include "profile/further.h"

static struct program *program_of(struct builder *builder) {
  struct report *report = builder->report;
  if (!report->program) {
    report->program = ARENA_NEW(builder->arena, struct program, 1);
    report->program->least_until_ns = NEVER;
    report->program->is_whole = true;
    report->program->has_stream_waits = true;
    report->program->has_unified_memory = true;
  }
  return report->program;
}

static void add_coverage(struct program *program, const struct timeline *timeline) {
  program->processes++;
  program->capped += timeline->until_ns != NEVER;
  program->least_until_ns = smaller(program->least_until_ns, timeline->until_ns);
  program->is_whole &= timeline->is_whole;
  program->has_stream_waits &= timeline->has_stream_waits;
  program->has_unified_memory &= timeline->has_unified_memory;
}

static void keep_events(const struct study *study) {
  const struct timeline *timeline = study->timeline;
  struct arena *arena = study->builder->arena;
  event_list events = {ARENA_NEW(arena, struct event, timeline->events.count), 0};
  EACH(event, timeline->events)
    if (event->start < timeline->until_ns)
      events.items[events.count++] = *event;
  *APPEND(arena, study->program->traces) = (struct process_events){
      study->process, timeline->origin_ns, timeline->until_ns, events, NULL};
}

void add_program(struct builder *builder, const struct profile *profile) {
  // Once CUPTI's records have stopped, a busy device would read as idle.
  if (!profile->timeline || has_warning(&profile->warnings, "no-cupti") ||
      has_warning(&profile->warnings, WARNING_SHUTDOWN) ||
      has_warning(&profile->warnings, WARNING_NO_TIMELINE))
    return;
  struct study study = {builder, program_of(builder), profile->process, profile->timeline, 0};
  add_coverage(study.program, study.timeline);
  add_rows(&study);
  order_events(&study);
  follow_streams(&study);
  split_calls(&study);
  add_activity(&study);
  add_range_work(&study);
  if (builder->options.keeps_events)
    keep_events(&study);
}

static int compare_streams(const void *a, const void *b) {
  const struct stream *left = *(struct stream *const *)a;
  const struct stream *right = *(struct stream *const *)b;
  int order = compare_numbers(right->busy_ns, left->busy_ns);
  return order ? order : compare_numbers(left->id, right->id);
}

static int compare_waits(const void *a, const void *b) {
  const struct stream_wait *left = *(struct stream_wait *const *)a;
  const struct stream_wait *right = *(struct stream_wait *const *)b;
  int order = compare_numbers(right->time_ns, left->time_ns);
  return order ? order : compare_numbers(left->stream, right->stream);
}

void finish_program(struct builder *builder) {
  struct program *program = builder->report->program;
  if (!program)
    return;
  finish_rows(program);
  SORT(program->streams, compare_streams);
  SORT(program->stream_waits, compare_waits);
}
