// Sums the lifetimes of all processes.
#include "memory/steps.h"

#include "program/program.h"
#include <string.h>

struct place place_of_frame(const struct host_frame *frame) {
  if (!frame || !frame->file)
    return (struct place){0};
  return (struct place){
      .file = frame->file->label, .line = frame->line, .text = frame->text, .origin = frame->file};
}

const char *describe_frame(struct arena *arena, const struct host_frame *frame) {
  struct place place = place_of_frame(frame);
  return place.file ? arena_printf(arena, "%s:%u", place.file, place.line) : "(no line)";
}

const struct host_frame *caller_beside(const struct host_frame *frame,
                                       const struct host_frame *owner) {
  for (int i = 0; frame && i < MOST_CALLERS; i++) {
    frame = frame->caller;
    if (frame && frame->caller == owner->caller)
      return frame;
  }
  return NULL;
}

const char *describe_frame_for(struct arena *arena, const struct host_frame *frame,
                               const struct host_frame *owner) {
  const struct host_frame *caller = caller_beside(frame, owner);
  return caller ? arena_printf(arena, "%s (from %s)", describe_frame(arena, frame),
                               describe_frame(arena, caller))
                : describe_frame(arena, frame);
}

const char *describe_doubt(enum doubt doubt) {
  static const char *const reasons[] = {
      [DOUBT_POINTERS] =
          "it rests on launches that were not traced; confirm with `run --lifetimes`",
      [DOUBT_LIBRARY] = "a library's kernels ran, and what they touch is not seen",
      [DOUBT_NO_CUPTI] = "without CUPTI, kernels of code built without the plugin go unseen",
      [DOUBT_OTHER_CODE] = "code built without the plugin handles device memory too"};
  return reasons[doubt];
}

// The CPU executor tells the runtime of such launches at once. On a GPU only CUPTI does.
static bool has_unseen_launches(const struct profile *profile) {
  uint64_t hooked = 0;
  uint64_t timed = 0;
  EACH(kernel, profile->kernels)
    EACH(group, (*kernel)->groups)
      add_capped(&hooked, (*group)->launches);
  EACH(timing, profile->timings)
    add_capped(&timed, (*timing)->launches);
  return !profile->is_simulated && timed > hooked;
}

static struct sight sight_of(const struct profile *profile) {
  if (has_unseen_launches(profile))
    return (struct sight){profile->lifetimes->peaks.doubt != DOUBT_LIBRARY, DOUBT_LIBRARY};
  if (profile->unseen_frees)
    return (struct sight){false, DOUBT_OTHER_CODE};
  return (struct sight){false,
                        has_warning(&profile->warnings, "no-cupti") ? DOUBT_NO_CUPTI : DOUBT_NONE};
}

static void add_tally(struct lifetime_tally *sum, const struct lifetime_tally *more) {
  if (more->count && (!sum->count || more->example.bytes > sum->example.bytes))
    sum->example = more->example;
  add_capped(&sum->count, more->count);
  add_capped(&sum->bytes, more->bytes);
  add_capped(&sum->handled_bytes, more->handled_bytes);
  add_capped(&sum->proved_bytes, more->proved_bytes);
  sum->byte_seconds += more->byte_seconds;
  sum->doubt = sum->doubt ? sum->doubt : more->doubt;
}

static void forget_other_peak(struct lifetime_row *row, size_t peak_number) {
  for (enum aspect aspect = ASPECT_AT_PEAK; row->peak_number != peak_number && aspect < ASPECTS;
       aspect++)
    row->origin.tallies[aspect] = (struct lifetime_tally){0};
  row->peak_number = peak_number;
}

static void add_row(struct builder *builder, const struct provenance *origin, bool is_fullest,
                    struct sight sight) {
  struct memory *memory = builder->report->memory;
  struct key key = make_key("%p %p %p", (const void *)origin->frame, (const void *)origin->call,
                            (const void *)origin->allocator);
  bool is_new = false;
  struct lifetime_row *row =
      map_item(builder->arena, &builder->inquiry->rows, key.text, sizeof *row, &is_new);
  if (is_new) {
    *row = (struct lifetime_row){
        {origin->frame, origin->call, .allocator = origin->allocator}, memory->rows.count, 0, true};
    *APPEND(builder->arena, memory->rows) = row;
  }
  if (!row->origin.verdict) {
    row->origin.verdict = origin->verdict;
    row->origin.is_proved = origin->is_proved;
  }
  row->is_judged &= !sight.is_blind;
  add_capped(&row->origin.padding_bytes, origin->padding_bytes);
  forget_other_peak(row, memory->peak_number);
  for (enum aspect aspect = 0; aspect < (is_fullest ? ASPECTS : ASPECT_AT_PEAK); aspect++)
    add_tally(&row->origin.tallies[aspect], &origin->tallies[aspect]);
  const struct lifetime_tally *late = &origin->tallies[ASPECT_LATE];
  add_capped(&memory->late_bytes, late->bytes);
  add_capped(&memory->late_bytes_proved, late->proved_bytes);
  memory->late_byte_seconds += late->byte_seconds;
}

static struct held copy_of(struct arena *arena, const struct held *held) {
  struct held copy = *held;
  copy.points.items = ARENA_NEW(arena, struct held_point, held->points.count);
  for (size_t i = 0; i < held->points.count; i++)
    copy.points.items[i] = held->points.items[i];
  return copy;
}

static struct memory *memory_of(struct builder *builder) {
  struct report *report = builder->report;
  if (!report->memory) {
    builder->inquiry = ARENA_NEW(builder->arena, struct inquiry, 1);
    report->memory = ARENA_NEW(builder->arena, struct memory, 1);
    report->memory->is_judged = report->memory->is_traced = true;
  }
  return report->memory;
}

static void adopt_peaks(struct builder *builder, const struct lifetimes *lifetimes,
                        struct sight sight) {
  struct memory *memory = builder->report->memory;
  memory->peak_number++;
  memory->peaks = lifetimes->peaks;
  memory->peaks.has_lower &= !sight.is_blind;
  memory->peaks.doubt = sight.doubt ? sight.doubt : lifetimes->peaks.doubt;
  memory->held = copy_of(builder->arena, &lifetimes->held);
  adopt_spans(builder, lifetimes, sight);
}

// The timeline has just kept the events of this process, if it keeps any.
static void add_to_trace(struct builder *builder, const struct profile *profile) {
  struct program *program = builder->report->program;
  struct process_events *trace =
      program && program->traces.count ? &program->traces.items[program->traces.count - 1] : NULL;
  if (!trace || !profile->timeline || trace->origin_ns != profile->timeline->origin_ns)
    return;
  struct held *held = ARENA_NEW(builder->arena, struct held, 1);
  *held = copy_of(builder->arena, &profile->lifetimes->held);
  trace->held = held;
}

void add_lifetimes(struct builder *builder, const struct profile *profile) {
  const struct lifetimes *lifetimes = profile->lifetimes;
  if (!lifetimes || !lifetimes->peaks.is_known || !lifetimes->held.is_known) {
    builder->lacks_lifetimes |= profile->has_peak;
    if (lifetimes && lifetimes->bad_frees.count && memory_of(builder))
      add_suspicions(builder, lifetimes, (struct sight){.is_blind = true});
    return;
  }
  struct memory *memory = memory_of(builder);
  struct sight sight = sight_of(profile);
  bool is_fullest =
      !memory->peaks.is_known || lifetimes->peaks.as_written > memory->peaks.as_written;
  if (is_fullest)
    adopt_peaks(builder, lifetimes, sight);
  memory->is_judged &= !sight.is_blind;
  memory->is_traced &= lifetimes->peaks.is_traced;
  memory->byte_seconds += lifetimes->held.byte_seconds;
  add_capped(&memory->released_early_bytes, lifetimes->held.released_early_bytes);
  EACH(origin, lifetimes->origins)
    add_row(builder, *origin, is_fullest, sight);
  add_suspicions(builder, lifetimes, sight);
  add_to_trace(builder, profile);
}

static int compare_rows(const void *a, const void *b) {
  const struct lifetime_row *left = *(struct lifetime_row *const *)a;
  const struct lifetime_row *right = *(struct lifetime_row *const *)b;
  const struct lifetime_tally *first = left->origin.tallies;
  const struct lifetime_tally *second = right->origin.tallies;
  int order = descending((double)first[ASPECT_AT_PEAK].bytes, (double)second[ASPECT_AT_PEAK].bytes);
  if (!order)
    order = descending((double)first[ASPECT_ALL].bytes, (double)second[ASPECT_ALL].bytes);
  struct place places[] = {place_of_frame(left->origin.frame), place_of_frame(right->origin.frame)};
  if (!order)
    order = compare_places(&places[0], &places[1]);
  if (!order)
    order = descending(right->origin.frame->column, left->origin.frame->column);
  return order ? order : descending((double)right->order, (double)left->order);
}

// A leak is found by its line, and the origin there that leaked the most explains it.
static void explain_leaks(struct builder *builder) {
  struct report *report = builder->report;
  struct arena scratch = arena_beside(builder->arena);
  struct map by_line = {0};
  EACH(row, report->memory->rows) {
    const struct provenance *origin = &(*row)->origin;
    struct place place = place_of_frame(origin->frame);
    if (!(*row)->is_judged || !origin->tallies[ASPECT_LEAKED].count || !place.file)
      continue;
    const struct provenance **worst = (const struct provenance **)map_item(
        &scratch, &by_line, make_key("%p %u", (const void *)place.file, place.line).text,
        sizeof(struct provenance *), NULL);
    if (!*worst || origin->tallies[ASPECT_LEAKED].bytes > (*worst)->tallies[ASPECT_LEAKED].bytes)
      *worst = origin;
  }
  EACH(finding, report->findings) {
    struct key key = make_key("%p %u", (const void *)finding->place.file, finding->place.line);
    const struct provenance **origin = (const struct provenance **)map_get(&by_line, key.text);
    if (origin && !strcmp(finding->kind, "leak"))
      explain_leak(builder->arena, finding, *origin);
  }
  arena_release(&scratch);
}

void finish_lifetimes(struct builder *builder) {
  struct memory *memory = builder->report->memory;
  if (!memory)
    return;
  EACH(row, memory->rows)
    forget_other_peak(*row, memory->peak_number);
  SORT(memory->rows, compare_rows);
  if (!builder->options.filter) {
    explain_leaks(builder);
    EACH(suspicion, builder->inquiry->suspicions)
      word_suspicion(builder, *suspicion);
  }
  // Sums without some processes would pass for those of all.
  if (builder->lacks_lifetimes || !memory->peaks.is_known)
    builder->report->memory = NULL;
}
