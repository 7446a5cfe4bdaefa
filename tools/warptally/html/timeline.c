// The events of each thread and stream, as tracks.
#include "html/parts.h"

#include "output/program_words.h"
#include "program/steps.h"
#include "support/compare.h"

// With more, a page would be slow to open and draw. The trace format has them all.
enum { MOST_EVENTS = 200000, MOST_PROCESSES = 16 };

struct track {
  const char *name;
  int rank; // Among a process's tracks.
  uint32_t lane;
  LIST(const struct event *) events;
};

struct timeline_writer {
  struct run *run;
  struct map topics; // The index of each row in `rows`.
  LIST(const struct row *) rows;
};

static bool is_drawn(const struct event *event) {
  enum topic_kind kind = event->topic->kind;
  return is_program_work(event) || kind == TOPIC_CALL || kind == TOPIC_RANGE ||
         kind == TOPIC_MIGRATION || (kind == TOPIC_UNTIMED && event->amount) ||
         (kind == TOPIC_EVENT_WAIT && duration_of(event));
}

// The time from which a process's events are left out, so that no more than `room` stay.
static uint64_t cut_off(struct arena *arena, const struct process_events *trace, size_t room) {
  LIST(uint64_t) starts = {0};
  EACH(event, trace->events)
    if (is_drawn(event))
      *APPEND(arena, starts) = event->start;
  if (starts.count <= room)
    return NEVER;
  SORT(starts, compare_listed_numbers);
  return starts.items[room];
}

static struct track track_for(const struct event *event) {
  switch (event->topic->kind) {
  case TOPIC_RANGE:
    return (struct track){"ranges of thread", 0, event->lane, {0}};
  case TOPIC_CALL:
    return (struct track){"calls of thread", 1, event->lane, {0}};
  case TOPIC_MIGRATION:
    return (struct track){"migrations of device", 3, event->device, {0}};
  default:
    return (struct track){"stream", 2, event->lane, {0}};
  }
}

static int compare_tracks(const void *a, const void *b) {
  const struct track *left = *(struct track *const *)a;
  const struct track *right = *(struct track *const *)b;
  return left->rank != right->rank ? left->rank - right->rank
                                   : (left->lane > right->lane) - (left->lane < right->lane);
}

static size_t index_of(struct timeline_writer *writer, const struct row *row) {
  bool is_new = false;
  size_t *index = map_item(writer->run->arena, &writer->topics, key_of_pointer(row).text,
                           sizeof *index, &is_new);
  if (is_new) {
    *index = writer->rows.count;
    *APPEND(writer->run->arena, writer->rows) = row;
  }
  return *index;
}

static void put_track(struct timeline_writer *writer, const struct track *track, uint64_t offset) {
  struct json *json = writer->run->json;
  open_nested(json, NULL, '{');
  put_string(json, "name", make_key("%s %u", track->name, track->lane).text);
  open_nested(json, "events", '[');
  EACH(each, track->events) {
    const struct event *event = *each;
    open_nested(json, NULL, '[');
    put_number(json, NULL, offset + event->start);
    put_number(json, NULL, duration_of(event));
    put_number(json, NULL, index_of(writer, event->topic->row));
    put_number(json, NULL, event->amount);
    close_nested(json, ']');
  }
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_process(struct timeline_writer *writer, const struct process_events *trace,
                        uint64_t offset, size_t room) {
  struct arena *scratch = writer->run->words.arena;
  struct json *json = writer->run->json;
  uint64_t cut = cut_off(scratch, trace, room);
  struct map by_key = {0};
  LIST(struct track *) tracks = {0};
  EACH(event, trace->events) {
    if (!is_drawn(event) || event->start >= cut)
      continue;
    bool is_new = false;
    struct track wanted = track_for(event);
    struct track *track = map_item(
        scratch, &by_key, make_key("%d %u", wanted.rank, wanted.lane).text, sizeof *track, &is_new);
    if (is_new)
      *(*APPEND(scratch, tracks) = track) = wanted;
    *APPEND(scratch, track->events) = event;
  }
  SORT(tracks, compare_tracks);
  open_nested(json, NULL, '{');
  put_string(json, "name", describe_process(scratch, &trace->process));
  put_flag(json, "is_cut", cut != NEVER);
  uint64_t until = smaller(cut, trace->until_ns);
  put_number_if(json, "until_ns", until != NEVER, offset + until);
  open_nested(json, "tracks", '[');
  EACH(track, tracks)
    put_track(writer, *track, offset);
  close_nested(json, ']');
  close_nested(json, '}');
  arena_release(scratch);
}

static void put_topic(struct run *run, const struct row *row) {
  const struct topic *topic = row->topic;
  open_nested(run->json, NULL, '{');
  put_string(run->json, "kind", topic_kind_names[topic->kind]);
  put_string(run->json, "name", row->title);
  put_flag(run->json, "has_probes", topic->kind == TOPIC_KERNEL && topic->detail);
  put_flag(run->json, "is_sample", row->is_sample);
  put_place_of(run, "place", topic->file ? place_in(topic->file, topic->line) : (struct place){0});
  close_nested(run->json, '}');
}

void put_timeline(struct run *run) {
  const struct program *program = run->report->program;
  struct json *json = run->json;
  if (!program || !program->traces.count)
    return;
  open_nested(json, "timeline", '{');
  put_string(json, "activity",
             program->time.span_ns ? describe_device_time(run->arena, program) : NULL);
  put_string(json, "cap", describe_cap(run->arena, program));
  size_t shown = smaller(program->traces.count, MOST_PROCESSES);
  put_number(json, "left_out", program->traces.count - shown);
  uint64_t origin_ns = NEVER;
  for (size_t i = 0; i < shown; i++)
    origin_ns = smaller(origin_ns, program->traces.items[i].origin_ns);
  struct timeline_writer writer = {.run = run};
  open_nested(json, "processes", '[');
  for (size_t i = 0; i < shown; i++)
    put_process(&writer, &program->traces.items[i], program->traces.items[i].origin_ns - origin_ns,
                MOST_EVENTS / shown);
  close_nested(json, ']');
  open_nested(json, "topics", '[');
  EACH(row, writer.rows)
    put_topic(run, *row);
  close_nested(json, ']');
  close_nested(json, '}');
}
