// Chrome's trace-event format. Each process becomes two: its host threads, and its streams.
#include "output/program.h"

#include "memory/memory.h"
#include "output/program_words.h"
#include "program/steps.h"
#include "support/json_string.h"
#include <inttypes.h>

// Viewers take a stream for a thread, and no thread has an id this high.
enum { FIRST_STREAM_TID = 1 << 30 };

struct tracer {
  struct arena arena; // Released with each process.
  FILE *out;
  const char *separator;
  size_t host_pid;
  size_t device_pid;
  uint64_t offset_ns; // From the earliest origin to this process's.
  struct map named_streams;
  uint64_t spans;
};

static void put_time(const struct tracer *tracer, const char *key, uint64_t ns) {
  fprintf(tracer->out, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

static void begin_entry(struct tracer *tracer, char phase, const char *name, size_t pid,
                        uint64_t tid) {
  fprintf(tracer->out, "%s\n{\"ph\":\"%c\",\"name\":", tracer->separator, phase);
  tracer->separator = ",";
  put_json_string(tracer->out, name);
  fprintf(tracer->out, ",\"pid\":%zu,\"tid\":%" PRIu64, pid, tid);
}

static void put_track_name(struct tracer *tracer, const char *of, size_t pid, uint64_t tid,
                           const char *name) {
  begin_entry(tracer, 'M', of, pid, tid);
  fputs(",\"args\":{\"name\":", tracer->out);
  put_json_string(tracer->out, name);
  fputs("}}", tracer->out);
}

static uint64_t stream_tid(struct tracer *tracer, const struct event *event) {
  uint64_t tid = FIRST_STREAM_TID + (uint64_t)event->lane;
  bool is_new = false;
  // A wait does not know its device, so a stream is named by its work.
  if (event->topic->kind != TOPIC_EVENT_WAIT)
    map_item(&tracer->arena, &tracer->named_streams, make_key("%u", event->lane).text, 1, &is_new);
  if (is_new)
    put_track_name(tracer, "thread_name", tracer->device_pid, tid,
                   make_key("device %u, stream %u", event->device, event->lane).text);
  return tid;
}

static void begin_event(struct tracer *tracer, char phase, const char *name,
                        const struct event *event, uint64_t time) {
  enum topic_kind kind = event->topic->kind;
  if (kind < TOPIC_KERNEL)
    begin_entry(tracer, phase, name, tracer->host_pid, event->lane);
  else
    begin_entry(tracer, phase, name, tracer->device_pid,
                kind < TOPIC_CONTEXT_SYNC ? stream_tid(tracer, event) : 0);
  fprintf(tracer->out, ",\"cat\":\"%s\"", topic_kind_names[kind]);
  put_time(tracer, "ts", tracer->offset_ns + time);
}

static void put_copy_arguments(struct tracer *tracer, const struct event *event) {
  const struct topic *topic = event->topic;
  fputs(",\"memory\":", tracer->out);
  put_json_string(tracer->out, topic->detail);
  fputs(",\"file\":", tracer->out);
  put_json_string(tracer->out, topic->file ? topic->file->label : NULL);
  if (topic->file)
    fprintf(tracer->out, ",\"line\":%u", topic->line);
}

static void end_event(struct tracer *tracer, const struct event *event) {
  FILE *out = tracer->out;
  enum topic_kind kind = event->topic->kind;
  fprintf(out, ",\"args\":{\"duration_ns\":%" PRIu64, duration_of(event));
  if (kind == TOPIC_COPY || kind == TOPIC_MEMSET || kind == TOPIC_MIGRATION)
    fprintf(out, ",\"bytes\":%" PRIu64, event->amount);
  if (kind == TOPIC_COPY)
    put_copy_arguments(tracer, event);
  else if (kind == TOPIC_CALL)
    fprintf(out, ",\"waiting_ns\":%" PRIu64 "%s", event->waiting_ns,
            event->is_unsplit ? ",\"may_have_waited_longer\":true" : "");
  else if (kind == TOPIC_KERNEL)
    fprintf(out, ",\"counted\":%s", is_counted(event) ? "true" : "false");
  else if (kind == TOPIC_UNTIMED)
    fprintf(out, ",\"launches\":%" PRIu64, event->amount);
  fputs("}}", out);
}

// A track's slices must nest, so work that overlaps the work before it is drawn from that one's
// end.
static void put_slice(struct tracer *tracer, const struct event *event, const char *name) {
  enum topic_kind kind = event->topic->kind;
  bool is_work = is_program_work(event) || kind == TOPIC_UNTIMED;
  uint64_t start = is_work ? larger(event->start, event->clear_from) : event->start;
  begin_event(tracer, 'X', name, event, start);
  put_time(tracer, "dur", time_between(start, event->end));
  if (event->is_linked)
    fprintf(tracer->out, ",\"bind_id\":\"0x%zx%08x\",\"flow_%s\":true", tracer->host_pid,
            event->correlation, is_work ? "in" : "out");
  end_event(tracer, event);
}

// For what may overlap anything.
static void put_span(struct tracer *tracer, const struct event *event, const char *name) {
  struct key id = make_key(",\"id2\":{\"local\":\"0x%" PRIx64 "\"}", ++tracer->spans);
  begin_event(tracer, 'b', name, event, event->start);
  fputs(id.text, tracer->out);
  end_event(tracer, event);
  begin_event(tracer, 'e', name, event, event->end);
  fprintf(tracer->out, "%s}", id.text);
}

static void put_sample(struct tracer *tracer, const struct event *event) {
  begin_event(tracer, 'C', make_key("device %u %.60s", event->device, event->topic->name).text,
              event, event->start);
  fprintf(tracer->out, ",\"args\":{\"value\":%" PRIu64 "}}", event->amount);
}

static void put_event(struct tracer *tracer, const struct event *event) {
  const char *name = event->topic->row->title;
  switch (event->topic->kind) {
  case TOPIC_KERNEL:
  case TOPIC_CALL:
  case TOPIC_OVERHEAD:
  case TOPIC_COPY:
  case TOPIC_MEMSET:
    put_slice(tracer, event, name);
    break;
  case TOPIC_UNTIMED:
    if (event->amount)
      put_slice(tracer, event, "not timed");
    break;
  case TOPIC_EVENT_WAIT:
    if (duration_of(event))
      put_slice(tracer, event, make_key("waits for stream %" PRIu64, event->amount).text);
    break;
  case TOPIC_RANGE:
    (event->amount ? put_span : put_slice)(tracer, event, name);
    break;
  case TOPIC_MIGRATION:
  case TOPIC_FAULT:
    put_span(tracer, event, name);
    break;
  case TOPIC_MARK:
    begin_event(tracer, 'i', name, event, event->start);
    fputs(",\"s\":\"t\"}", tracer->out);
    break;
  case TOPIC_THREAD:
    put_track_name(tracer, "thread_name", tracer->host_pid, event->lane, name);
    break;
  case TOPIC_GAUGE:
  case TOPIC_THROTTLE:
    put_sample(tracer, event);
    break;
  default:
    break;
  }
}

// A point of a capped series has the most since the one before.
static void put_held(struct tracer *tracer, const struct held *held) {
  const char *name = is_capped(held) ? "device memory (capped series)" : "device memory";
  EACH(point, held->points) {
    begin_entry(tracer, 'C', name, tracer->device_pid, 0);
    put_time(tracer, "ts", tracer->offset_ns + point->ns);
    fprintf(tracer->out, ",\"args\":{\"bytes\":%" PRIu64 "}}", point->most_bytes);
  }
}

static void put_process(struct tracer *tracer, const struct process_events *trace) {
  const char *name = describe_process(&tracer->arena, &trace->process);
  put_track_name(tracer, "process_name", tracer->host_pid, 0, make_key("%s: host", name).text);
  put_track_name(tracer, "process_name", tracer->device_pid, 0, make_key("%s: GPU", name).text);
  EACH(event, trace->events)
    put_event(tracer, event);
  if (trace->held)
    put_held(tracer, trace->held);
  if (trace->until_ns == NEVER)
    return;
  begin_entry(tracer, 'i', "the timeline is capped here", tracer->host_pid, 0);
  put_time(tracer, "ts", tracer->offset_ns + trace->until_ns);
  fputs(",\"s\":\"p\"}", tracer->out);
}

void write_trace(struct arena *arena, const struct report *report, FILE *out) {
  uint64_t origin_ns = NEVER;
  EACH(trace, report->program->traces)
    origin_ns = smaller(origin_ns, trace->origin_ns);
  struct tracer tracer = {.arena = arena_beside(arena), .out = out, .separator = ""};
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
  EACH(trace, report->program->traces) {
    tracer.host_pid = tracer.device_pid + 1;
    tracer.device_pid = tracer.host_pid + 1;
    tracer.offset_ns = trace->origin_ns - origin_ns;
    put_process(&tracer, trace);
    tracer.named_streams = (struct map){0};
    arena_release(&tracer.arena);
  }
  fputs("\n]}\n", out);
}
