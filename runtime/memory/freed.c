#include "memory/freed.h"

#include "memory/index.h"
#include "memory/origins.h"
#include "profile/writer.h"
#include <stdlib.h>

enum { REMEMBERED = 1024 };

struct freed {
  struct buffer buffer;
  bool is_array;
  uint64_t bytes;
  uint64_t from_step;
  uint64_t to_step;
  struct frame *allocated_at;
  struct frame *freed_at;
};

enum refusal { REFUSAL_DOUBLE, REFUSAL_INTERIOR, REFUSAL_MISMATCHED, REFUSAL_UNKNOWN };

// Those of one frame for one reason. The first stands for all.
struct bad_frees {
  struct bad_frees *next;
  struct bad_frees *next_at_frame;
  uint32_t id;
  struct frame *frame;
  enum refusal reason;
  struct freed first;
  uint64_t count;
  uint64_t written_count;
};

static struct freed ring[REMEMBERED];
static uint64_t remembered;
static struct bad_frees *all_bad_frees;

static struct freed memento_of(const struct allocation *allocation, struct frame *by) {
  return (struct freed){{allocation->id, allocation->address, span_of(allocation),
                         origin_frame(allocation->origin)->site},
                        allocation->allocator == ALLOCATOR_ARRAY,
                        allocation->bytes,
                        allocation->step,
                        moment_now(NULL).step,
                        origin_frame(allocation->origin),
                        by};
}

void freed_remember(const struct allocation *allocation, struct frame *by) {
  ring[remembered++ % REMEMBERED] = memento_of(allocation, by);
}

// Null past the oldest.
static const struct freed *freed_before(uint64_t back) {
  return back < remembered && back < REMEMBERED ? &ring[(remembered - 1 - back) % REMEMBERED]
                                                : NULL;
}

static bool find_freed(uint64_t address, uint64_t step, uint64_t held_until, struct buffer *found) {
  const struct freed *each = NULL;
  for (uint64_t back = 0; (each = freed_before(back)) && each->to_step >= held_until; back++) {
    if (!each->is_array && each->from_step <= step &&
        address - each->buffer.address < each->buffer.span) {
      *found = each->buffer;
      return true;
    }
  }
  return false;
}

bool freed_buffer_at(uint64_t address, uint64_t step, struct buffer *found) {
  return find_freed(address, step, step, found);
}

bool freed_buffer_before(uint64_t address, uint64_t step, struct buffer *found) {
  return find_freed(address, step, 0, found);
}

static enum refusal explain(uint64_t address, bool was_live, struct freed *buffer) {
  const struct allocation *around = was_live ? NULL : index_find(address, 1);
  const struct freed *each = NULL;
  for (uint64_t back = 0; (each = freed_before(back)); back++) {
    if (each->buffer.address == address) {
      *buffer = *each;
      return was_live ? REFUSAL_MISMATCHED : REFUSAL_DOUBLE;
    }
  }
  if (around)
    *buffer = memento_of(around, NULL);
  return around ? REFUSAL_INTERIOR : REFUSAL_UNKNOWN;
}

void freed_note_refusal(struct frame *frame, uint64_t address, bool was_live) {
  struct freed buffer = {0};
  enum refusal reason = explain(address, was_live, &buffer);
  struct bad_frees *bad = frame->bad_frees;
  while (bad && bad->reason != reason)
    bad = bad->next_at_frame;
  if (!bad) {
    bad = malloc(sizeof *bad);
    if (!bad)
      return;
    *bad = (struct bad_frees){.next = all_bad_frees,
                              .next_at_frame = frame->bad_frees,
                              .id = all_bad_frees ? all_bad_frees->id + 1 : 1,
                              .frame = frame,
                              .reason = reason,
                              .first = buffer};
    all_bad_frees = frame->bad_frees = bad;
  }
  bad->count++;
}

static void write_bad_frees(const struct bad_frees *bad) {
  static const char *const reasons[] = {"double", "interior", "mismatched", "unknown"};
  struct frame *freed_at = bad->reason == REFUSAL_DOUBLE ? bad->first.freed_at : NULL;
  frame_describe(bad->frame);
  frame_describe(bad->first.allocated_at);
  frame_describe(freed_at);
  record_begin("bad-frees");
  record_number("id", bad->id);
  record_frame("frame", bad->frame);
  record_string("reason", reasons[bad->reason]);
  record_number("count", bad->count);
  record_number("bytes", bad->first.bytes);
  record_frame("allocated_at", bad->first.allocated_at);
  record_frame("freed_at", freed_at);
  record_end();
}

void freed_write(void) {
  for (struct bad_frees *bad = all_bad_frees; bad; bad = bad->next) {
    if (bad->count != bad->written_count)
      write_bad_frees(bad);
    bad->written_count = bad->count;
  }
}
