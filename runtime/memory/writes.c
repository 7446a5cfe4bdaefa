#include "memory/writes.h"

#include "memory/origins.h"
#include "memory/reaches.h"
#include "profile/writer.h"
#include <stdlib.h>

struct write_sums {
  struct write_sums *next;
  uint32_t id;
  struct frame *frame;
  uint64_t count; // Dead or not.
  uint64_t bytes; // Likewise.
  uint64_t dead_count;
  uint64_t dead_bytes;
  unsigned doubts;
  bool is_kernel;
  // Of the first that was dead.
  struct frame *allocated_at;
  struct frame *ended_at; // Null if the buffer was never freed.
  struct frame *free_after;
  bool is_overwritten;
  bool has_changed;
};

static struct write_sums *all_sums;

// Null if memory has run out.
static struct write_sums *sums_of(struct frame *frame) {
  if (frame->writes)
    return frame->writes;
  struct write_sums *sums = malloc(sizeof *sums);
  if (!sums)
    return NULL;
  *sums =
      (struct write_sums){.next = all_sums, .id = all_sums ? all_sums->id + 1 : 1, .frame = frame};
  return all_sums = frame->writes = sums;
}

// Launches do not take the lock to say that they may have read it. They only move its last use.
static bool is_unread(const struct lifetime *life) {
  return life->write.frame && life->last.step <= life->write.step &&
         !(life->exposure & (EXPOSED_FOR_GOOD | EXPOSED_TO_POLLING | REACHES_GRAPHS)) &&
         !reaches_presume(life, life->write.step).step;
}

static void note_death(const struct allocation *allocation, struct frame *by, bool is_overwritten) {
  const struct pending_write *write = &allocation->life.write;
  struct write_sums *sums = write->frame->writes;
  if (!sums->dead_count++) {
    sums->allocated_at = origin_frame(allocation->origin);
    sums->ended_at = by;
    sums->free_after = is_overwritten ? NULL : write->use_before;
    sums->is_overwritten = is_overwritten;
  }
  sums->dead_bytes += write->bytes;
  sums->doubts |= reaches_doubts(write->step);
  sums->has_changed = true;
}

// Rows with gaps cover only the same rows, and there is no telling what a kernel leaves out.
static bool covers(const struct access *access, const struct pending_write *write) {
  if (access->is_touch || access->from > write->from || access->to < write->to)
    return false;
  return access->bytes == access->to - access->from ||
         (access->from == write->from && access->to == write->to && access->bytes == write->bytes);
}

void writes_note_access(struct allocation *allocation, const struct moment *moment,
                        const struct access *access) {
  struct lifetime *life = &allocation->life;
  struct pending_write *write = &life->write;
  if (access->is_read)
    life->read_step = moment->step;
  // A kernel may read what it has just written.
  bool is_only_written = access->is_written && access->from < access->to &&
                         !(access->is_touch && life->read_step == moment->step);
  struct write_sums *sums = access->is_written ? sums_of(moment->frame) : NULL;
  if (sums) {
    sums->count++;
    sums->bytes += access->bytes;
    sums->is_kernel = access->is_touch;
    sums->has_changed = true;
  }
  if (!sums || !is_only_written) {
    write->frame = NULL;
    return;
  }
  bool was_unread = is_unread(life);
  if (was_unread && write->frame == moment->frame && write->to == access->from) {
    write->step = moment->step;
    write->to = access->to;
    write->bytes += access->bytes;
    return;
  }
  // A line that repeats its write with nothing between is being timed.
  bool is_timed = write->frame == moment->frame && write->step + 1 == moment->step;
  if (was_unread && !is_timed && covers(access, write))
    note_death(allocation, moment->frame, true);
  *write = (struct pending_write){moment->frame, life->last.frame, moment->step,
                                  access->from,  access->to,       access->bytes};
}

void writes_note_end(struct allocation *allocation, const struct moment *moment) {
  if (is_unread(&allocation->life))
    note_death(allocation, moment->frame, false);
}

static void write_sums(const struct write_sums *sums) {
  struct frame *free_after = sums->free_after ? frame_beside(sums->free_after, sums->frame) : NULL;
  frame_describe(sums->frame);
  frame_describe(sums->allocated_at);
  frame_describe(sums->ended_at);
  frame_describe(free_after);
  record_begin("writes");
  record_number("id", sums->id);
  record_frame("frame", sums->frame);
  record_flag("kernel", sums->is_kernel);
  record_flag("shared", sums->frame->site->runs > sums->count);
  record_number("bytes", sums->bytes);
  record_number("dead_count", sums->dead_count);
  record_number("dead_bytes", sums->dead_bytes);
  record_doubts(sums->doubts);
  record_frame("allocated_at", sums->allocated_at);
  record_frame(sums->is_overwritten ? "overwritten_at" : "freed_at", sums->ended_at);
  record_frame("free_after", free_after);
  record_flag("repeated", free_after && frame_outruns(free_after, sums->allocated_at));
  record_end();
}

void writes_write(void) {
  for (struct write_sums *sums = all_sums; sums; sums = sums->next) {
    if (sums->has_changed && sums->dead_count)
      write_sums(sums);
    sums->has_changed = false;
  }
}
