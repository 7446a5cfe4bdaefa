#include "profile/lifetimes.h"

#include "profile/decoder.h"
#include <inttypes.h>
#include <string.h>

static struct lifetimes *lifetimes_of(struct decoder *decoder) {
  struct profile *profile = decoder->profile;
  if (!profile->lifetimes)
    profile->lifetimes = ARENA_NEW(decoder->arena, struct lifetimes, 1);
  return profile->lifetimes;
}

static struct key key_of(struct decoder *decoder, const char *type, const struct item *object,
                         const char *field) {
  return make_key("%s %" PRIu64, type, get_number(decoder, object, field));
}

// Null, with the record marked, if no earlier record describes it.
static const struct host_frame *frame_named(struct decoder *decoder, const struct item *id,
                                            const char *field) {
  struct key key = make_key("frame %" PRIu64, number_below(decoder, id, field, UINT64_MAX));
  const struct host_frame *const *known =
      (const struct host_frame *const *)map_get(&decoder->known, key.text);
  if (!known || !*known)
    mark_bad(decoder, field);
  return known ? *known : NULL;
}

static const struct host_frame *get_frame(struct decoder *decoder, const struct item *object,
                                          const char *field) {
  return frame_named(decoder, member_of(object, field), field);
}

static const struct host_frame *optional_frame(struct decoder *decoder, const struct item *object,
                                               const char *field) {
  return member_of(object, field) ? get_frame(decoder, object, field) : NULL;
}

static double optional_real(struct decoder *decoder, const struct item *object, const char *field) {
  const struct item *value = member_of(object, field);
  double real = real_of(value);
  if (!value || ((is_kind(value, ITEM_REAL) || is_kind(value, ITEM_INTEGER)) && real >= 0 &&
                 real <= LARGEST_METRIC))
    return real;
  mark_bad(decoder, field);
  return 0;
}

// One of a later version is still a doubt.
static enum doubt optional_doubt(struct decoder *decoder, const struct item *object) {
  if (!member_of(object, "doubt"))
    return DOUBT_NONE;
  return strcmp(get_text(decoder, object, "doubt"), "library") ? DOUBT_POINTERS : DOUBT_LIBRARY;
}

static void decode_frame(struct decoder *decoder, const struct item *record) {
  struct calls place = {0};
  decode_place(decoder, record, &place);
  const struct item *column = member_of(record, "column");
  struct host_frame frame = {place.file, place.line,
                             column ? line_number(decoder, column, "column") : 0, place.text,
                             optional_frame(decoder, record, "caller")};
  bool is_new = false;
  const struct host_frame **known = (const struct host_frame **)latest(
      decoder, key_of(decoder, "frame", record, "id"), sizeof(struct host_frame *), &is_new);
  if (!is_new)
    return;
  struct key key = make_key("%p %u %u %p %p", (const void *)frame.file, frame.line, frame.column,
                            (const void *)frame.text, (const void *)frame.caller);
  struct catalog *catalog = decoder->catalog;
  struct host_frame *kept =
      map_item(catalog->arena, &catalog->frames, key.text, sizeof frame, NULL);
  *kept = frame;
  *known = kept;
}

static struct specimen decode_specimen(struct decoder *decoder, const struct item *object) {
  struct specimen specimen = {.bytes = get_number(decoder, object, "bytes"),
                              .launches = optional_number(decoder, object, "launches"),
                              .used_bytes = optional_number(decoder, object, "used_bytes"),
                              .is_repeated = optional_flag(object, "repeated"),
                              .is_before_repeated = optional_flag(object, "before_repeated"),
                              .is_presumed = optional_flag(object, "presumed"),
                              .is_hidden = optional_flag(object, "hidden")};
  if (specimen.used_bytes > specimen.bytes)
    mark_bad(decoder, "used_bytes");
  for (enum example_frame i = 0; i < EXAMPLE_FRAMES; i++)
    specimen.frames[i] = optional_frame(decoder, object, example_frame_name(i));
  return specimen;
}

static struct lifetime_tally decode_tally(struct decoder *decoder, const struct item *object) {
  struct lifetime_tally tally = {
      .count = get_number(decoder, object, "count"),
      .bytes = get_number(decoder, object, "bytes"),
      .handled_bytes = optional_number(decoder, object, "handled_bytes"),
      .proved_bytes = optional_number(decoder, object, "proved_bytes"),
      .first_step = optional_number(decoder, object, "first_step"),
      .byte_launches = optional_real(decoder, object, "byte_launches"),
      .byte_seconds = optional_real(decoder, object, "byte_seconds"),
      .doubt = optional_doubt(decoder, object),
      .example = decode_specimen(decoder, get_object(decoder, object, "example"))};
  if (tally.handled_bytes > tally.bytes)
    mark_bad(decoder, "handled_bytes");
  return tally;
}

static void decode_origin(struct decoder *decoder, const struct item *record) {
  struct lifetimes *lifetimes = lifetimes_of(decoder);
  bool is_new = false;
  struct provenance *origin =
      latest(decoder, key_of(decoder, "lifetimes", record, "id"), sizeof *origin, &is_new);
  if (is_new)
    *APPEND(decoder->arena, lifetimes->origins) = origin;
  *origin = (struct provenance){.frame = get_frame(decoder, record, "frame"),
                                .call = get_frame(decoder, record, "call"),
                                .allocator = get_name(decoder, record, "allocator"),
                                .verdict = optional_name(decoder, record, "verdict"),
                                .is_proved = optional_flag(record, "proved"),
                                .padding_bytes = optional_number(decoder, record, "padding_bytes")};
  for (enum aspect aspect = 0; aspect < ASPECTS; aspect++)
    if (member_of(record, aspect_name(aspect)))
      origin->tallies[aspect] =
          decode_tally(decoder, get_object(decoder, record, aspect_name(aspect)));
}

static void decode_writes(struct decoder *decoder, const struct item *record) {
  struct lifetimes *lifetimes = lifetimes_of(decoder);
  bool is_new = false;
  struct dead_writes *writes =
      latest(decoder, key_of(decoder, "writes", record, "id"), sizeof *writes, &is_new);
  if (is_new)
    *APPEND(decoder->arena, lifetimes->writes) = writes;
  *writes = (struct dead_writes){get_frame(decoder, record, "frame"),
                                 optional_flag(record, "kernel"),
                                 get_number(decoder, record, "bytes"),
                                 get_number(decoder, record, "dead_count"),
                                 get_number(decoder, record, "dead_bytes"),
                                 optional_doubt(decoder, record),
                                 optional_frame(decoder, record, "allocated_at"),
                                 optional_frame(decoder, record, "overwritten_at"),
                                 optional_frame(decoder, record, "freed_at"),
                                 optional_frame(decoder, record, "free_after"),
                                 optional_flag(record, "repeated"),
                                 optional_flag(record, "shared")};
}

static void decode_bad_frees(struct decoder *decoder, const struct item *record) {
  static const char *const reasons[REFUSAL_UNKNOWN] = {"double", "interior", "mismatched"};
  struct lifetimes *lifetimes = lifetimes_of(decoder);
  bool is_new = false;
  struct bad_frees *bad =
      latest(decoder, key_of(decoder, "bad-frees", record, "id"), sizeof *bad, &is_new);
  if (is_new)
    *APPEND(decoder->arena, lifetimes->bad_frees) = bad;
  *bad = (struct bad_frees){
      get_frame(decoder, record, "frame"),
      (enum refusal)get_choice(decoder, record, "reason", reasons, REFUSAL_UNKNOWN),
      get_number(decoder, record, "count"),
      optional_number(decoder, record, "bytes"),
      optional_frame(decoder, record, "allocated_at"),
      optional_frame(decoder, record, "freed_at")};
}

static void decode_points(struct decoder *decoder, const struct item *array, struct held *held) {
  enum { NUMBERS = 3 };
  size_t count = array_length(array) / NUMBERS;
  if (array_length(array) % NUMBERS)
    mark_bad(decoder, "points");
  if (!check_limit(decoder, count, MOST_HELD_POINTS, "points of memory over time"))
    return;
  if (!held->points.items)
    held->points.items = ARENA_NEW(decoder->arena, struct held_point, MOST_HELD_POINTS);
  held->points.count = count;
  for (size_t i = 0; i < count; i++) {
    uint64_t numbers[NUMBERS];
    for (size_t j = 0; j < NUMBERS; j++)
      numbers[j] = number_below(decoder, element_of(array, i * NUMBERS + j), "points", 1ULL << 63);
    held->points.items[i] = (struct held_point){numbers[0], numbers[1], numbers[2]};
  }
}

static void decode_need(struct decoder *decoder, const struct item *array, struct held *held) {
  size_t count = array_length(array) / 2;
  if (array_length(array) % 2)
    mark_bad(decoder, "need");
  if (!check_limit(decoder, count, MOST_NEED_STEPS, "steps of need"))
    return;
  if (!held->need)
    held->need = ARENA_NEW(decoder->arena, struct need_curve, 1);
  held->need->count = count;
  for (size_t i = 0; i < count; i++)
    held->need->steps[i] =
        (struct need_step){number_below(decoder, element_of(array, 2 * i), "need", 1ULL << 63),
                           number_below(decoder, element_of(array, 2 * i + 1), "need", 1ULL << 63)};
}

static void decode_held(struct decoder *decoder, const struct item *record) {
  struct held *held = &lifetimes_of(decoder)->held;
  held->is_known = true;
  held->until_ns = get_number(decoder, record, "until_ns");
  held->byte_seconds = optional_real(decoder, record, "byte_seconds");
  held->released_early_bytes = get_number(decoder, record, "released_early_bytes");
  held->padding_bytes = get_number(decoder, record, "padding_bytes");
  held->has_slack = member_of(record, "slack_bytes");
  held->slack_bytes = optional_number(decoder, record, "slack_bytes");
  held->changes = get_number(decoder, record, "changes");
  decode_points(decoder, get_array(decoder, record, "points"), held);
  if (member_of(record, "need"))
    decode_need(decoder, get_array(decoder, record, "need"), held);
}

static void decode_peaks(struct decoder *decoder, const struct item *record) {
  lifetimes_of(decoder)->peaks =
      (struct peaks){.is_known = true,
                     .as_written = get_number(decoder, record, "as_written"),
                     .has_lower = member_of(record, "frees_moved"),
                     .frees_moved = optional_number(decoder, record, "frees_moved"),
                     .allocations_moved = optional_number(decoder, record, "allocations_moved"),
                     .busiest_step = optional_number(decoder, record, "busiest_step"),
                     .frame = optional_frame(decoder, record, "frame"),
                     .launches = get_number(decoder, record, "launches"),
                     .has_unknown_work = optional_flag(record, "unknown_work"),
                     .has_streams = optional_flag(record, "streams"),
                     .is_traced = optional_flag(record, "traced"),
                     .doubt = optional_doubt(decoder, record)};
}

// As [step, ns] or [step, ns, frame].
static struct span_mark decode_mark(struct decoder *decoder, const struct item *record,
                                    const char *field) {
  const struct item *array = get_array(decoder, record, field);
  size_t length = array_length(array);
  struct span_mark mark = {number_below(decoder, element_of(array, 0), field, UINT64_MAX),
                           number_below(decoder, element_of(array, 1), field, UINT64_MAX),
                           length > 2 ? frame_named(decoder, element_of(array, 2), field) : NULL};
  if (!mark.step)
    mark_bad(decoder, field);
  return mark;
}

static void decode_moments(struct decoder *decoder, const struct item *record,
                           struct span_mark *marks) {
  // Each of these makes sense only with the other.
  static const enum span_moment needs[][2] = {{SPAN_FIRST_USE, SPAN_LAST_USE},
                                              {SPAN_LAST_USE, SPAN_FIRST_USE},
                                              {SPAN_REST_FROM, SPAN_REST_TO},
                                              {SPAN_REST_TO, SPAN_REST_FROM},
                                              {SPAN_REST_FROM, SPAN_FIRST_USE}};
  const struct span_mark *before = marks;
  for (enum span_moment i = 0; i < SPAN_MOMENTS; i++) {
    if (i != SPAN_ALLOCATED && !member_of(record, span_moment_name(i)))
      continue;
    marks[i] = decode_mark(decoder, record, span_moment_name(i));
    if (marks[i].step < before->step || marks[i].ns < before->ns || !marks[SPAN_ALLOCATED].frame)
      mark_bad(decoder, span_moment_name(i));
    before = &marks[i];
  }
  for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
    if (marks[needs[i][0]].step && !marks[needs[i][1]].step)
      mark_bad(decoder, span_moment_name(needs[i][1]));
}

static void decode_span(struct decoder *decoder, const struct item *record) {
  struct spans *spans = &lifetimes_of(decoder)->spans;
  bool is_new = false;
  struct span *span = latest(decoder, key_of(decoder, "span", record, "id"), sizeof *span, &is_new);
  if (is_new)
    *APPEND(decoder->arena, spans->list) = span;
  check_limit(decoder, spans->list.count, MOST_SPANS, "spans of allocations");
  *span = (struct span){.id = get_number(decoder, record, "id"),
                        .allocator = get_name(decoder, record, "allocator"),
                        .bytes = get_number(decoder, record, "bytes"),
                        .doubt = optional_doubt(decoder, record),
                        .is_judged = optional_flag(record, "judged"),
                        .is_hidden = optional_flag(record, "hidden"),
                        .is_first_presumed = optional_flag(record, "first_presumed"),
                        .is_last_presumed = optional_flag(record, "last_presumed")};
  decode_moments(decoder, record, span->moments);
}

static void decode_span_totals(struct decoder *decoder, const struct item *record) {
  struct spans *spans = &lifetimes_of(decoder)->spans;
  spans->is_known = true;
  spans->count = get_number(decoder, record, "count");
  spans->steps = get_number(decoder, record, "steps");
}

bool decode_lifetime_record(struct decoder *decoder, const char *type, const struct item *record) {
  static const struct {
    const char *type;
    void (*decode)(struct decoder *, const struct item *);
  } decoders[] = {{"frame", decode_frame},   {"lifetimes", decode_origin},
                  {"writes", decode_writes}, {"bad-frees", decode_bad_frees},
                  {"held", decode_held},     {"peaks", decode_peaks},
                  {"span", decode_span},     {"spans", decode_span_totals}};
  for (size_t i = 0; i < sizeof decoders / sizeof *decoders; i++) {
    if (!strcmp(type, decoders[i].type)) {
      decoders[i].decode(decoder, record);
      return true;
    }
  }
  return false;
}
