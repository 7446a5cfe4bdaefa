// What of one process's lifetimes is worth acting on. docs/memory.md explains each threshold to
// users. None depends on time, so a run on the CPU executor has the findings of one on a GPU.
#include "memory/steps.h"

enum { LEAST_BYTES = 512 << 10 };
// Shares of the peak: what is at stake, and what moving frees, or allocations too, would save.
#define LEAST_SHARE 0.05
#define LEAST_SHARE_IF_UNUSED 0.01
#define LEAST_SHARE_OFF_PEAK 0.10
#define LEAST_SAVING 0.05
#define LEAST_SAVING_BY_BOTH 0.25
// Shares of the run's launches.
#define LONG_SHARE 0.5
#define LONG_REST_SHARE 0.75
#define REST_SHARE_AT_PEAK 0.25
enum { FEWEST_LONG_LAUNCHES = 10 };

struct hearing {
  struct builder *builder;
  const struct peaks *peaks;
  struct sight sight;
};

static bool is_share(const struct hearing *hearing, uint64_t bytes, double share) {
  return bytes >= LEAST_BYTES && (double)bytes >= share * (double)hearing->peaks->as_written;
}

static bool saves(const struct hearing *hearing, uint64_t from, uint64_t to, double share) {
  return hearing->peaks->has_lower && from > to && is_share(hearing, from - to, share);
}

// Streams hold their buffers side by side so that their work can overlap.
static bool saves_by_both(const struct hearing *hearing) {
  const struct peaks *peaks = hearing->peaks;
  return !peaks->has_streams &&
         saves(hearing, peaks->frees_moved, peaks->allocations_moved, LEAST_SAVING_BY_BOTH);
}

// On average over its bytes.
static bool lasts(const struct hearing *hearing, const struct lifetime_tally *tally, double share) {
  double launches = tally->bytes ? tally->byte_launches / (double)tally->bytes : 0;
  return launches >= FEWEST_LONG_LAUNCHES && launches >= share * (double)hearing->peaks->launches;
}

// A write or a free is the same call by whatever way it is reached. An allocation is another
// buffer.
static struct key key_of(const struct suspicion *suspicion) {
  const struct host_frame *frame = suspicion->frame;
  const void *caller = suspicion->fault < FAULT_DEAD_WRITE ? frame->caller : NULL;
  return make_key("%p %u %u %p %s", (const void *)frame->file, frame->line, frame->column, caller,
                  kind_of_fault(suspicion));
}

static void suspect(const struct hearing *hearing, struct suspicion suspicion) {
  struct builder *builder = hearing->builder;
  struct inquiry *inquiry = builder->inquiry;
  if (suspicion.fault != FAULT_BAD_FREE && hearing->sight.doubt)
    suspicion.doubt = hearing->sight.doubt;
  suspicion.peaks = *hearing->peaks;
  bool is_new = false;
  struct suspicion *kept = map_item(builder->arena, &inquiry->suspicions_by_key,
                                    key_of(&suspicion).text, sizeof *kept, &is_new);
  if (is_new)
    *APPEND(builder->arena, inquiry->suspicions) = kept;
  size_t process = builder->report->processes.count;
  size_t processes = kept->processes + (kept->last_process != process);
  if (is_new || suspicion.bytes > kept->bytes)
    *kept = suspicion;
  kept->processes = processes;
  kept->last_process = process;
}

// Returns whether there was enough at stake.
static bool suspect_origin(const struct hearing *hearing, const struct provenance *origin,
                           enum fault fault, enum aspect aspect, double least_share) {
  const struct lifetime_tally *tally = &origin->tallies[aspect];
  uint64_t bytes = unhandled_bytes(tally);
  if (fault == FAULT_OVERSIZED)
    bytes = tally->example.bytes - tally->example.used_bytes;
  else if (fault == FAULT_UNUSED) // Those of a loop are not all held at once.
    bytes = smaller(bytes, larger(tally->example.bytes, origin->tallies[ASPECT_AT_PEAK].bytes));
  if (!is_share(hearing, bytes, least_share))
    return false;
  suspect(hearing,
          (struct suspicion){fault, smaller(bytes, hearing->peaks->as_written), tally->doubt,
                             .frame = origin->frame, .call = origin->call,
                             .verdict = origin->verdict, .is_proved = origin->is_proved,
                             .allocations = origin->tallies[ASPECT_ALL].count, .tally = *tally});
  return true;
}

// What is never freed is a leak, and what is never used has a finding of its own.
static void judge_frees(const struct hearing *hearing, const struct provenance *origin) {
  const struct peaks *peaks = hearing->peaks;
  const struct lifetime_tally *late = &origin->tallies[ASPECT_LATE];
  if (origin->tallies[ASPECT_LEAKED].count >= origin->tallies[ASPECT_ALL].count)
    return;
  if (saves(hearing, peaks->as_written, peaks->frees_moved, LEAST_SAVING) &&
      suspect_origin(hearing, origin, FAULT_DEAD_AT_PEAK, ASPECT_DEAD_AT_PEAK, LEAST_SHARE))
    return;
  if (saves_by_both(hearing) &&
      suspect_origin(hearing, origin, FAULT_CROWDING, ASPECT_CROWDING, LEAST_SHARE_OFF_PEAK))
    return;
  if (late->example.frames[FRAME_LAST_USE] && lasts(hearing, late, LONG_SHARE))
    suspect_origin(hearing, origin, FAULT_LONG_DEAD, ASPECT_LATE, LEAST_SHARE_OFF_PEAK);
}

static void judge_allocations(const struct hearing *hearing, const struct provenance *origin) {
  const struct peaks *peaks = hearing->peaks;
  // Others were freed before its first use, so it is enough to move this one.
  if (saves(hearing, peaks->frees_moved, peaks->allocations_moved, LEAST_SHARE_OFF_PEAK) &&
      suspect_origin(hearing, origin, FAULT_UNBORN_AT_PEAK, ASPECT_OUTWAITING, LEAST_SHARE))
    return;
  if (saves_by_both(hearing) &&
      origin->tallies[ASPECT_UNBORN_AT_PEAK].first_step > peaks->busiest_step &&
      suspect_origin(hearing, origin, FAULT_UNBORN_AT_PEAK, ASPECT_UNBORN_AT_PEAK,
                     LEAST_SHARE_OFF_PEAK))
    return;
  if (lasts(hearing, &origin->tallies[ASPECT_WAITING], LONG_SHARE))
    suspect_origin(hearing, origin, FAULT_LONG_UNBORN, ASPECT_WAITING, LEAST_SHARE_OFF_PEAK);
}

static void judge_rests(const struct hearing *hearing, const struct provenance *origin) {
  const struct lifetime_tally *at_peak = &origin->tallies[ASPECT_RESTING_AT_PEAK];
  if ((double)at_peak->example.launches >= REST_SHARE_AT_PEAK * (double)hearing->peaks->launches &&
      suspect_origin(hearing, origin, FAULT_IDLE, ASPECT_RESTING_AT_PEAK, LEAST_SHARE_OFF_PEAK))
    return;
  if (lasts(hearing, &origin->tallies[ASPECT_RESTING], LONG_REST_SHARE))
    suspect_origin(hearing, origin, FAULT_IDLE, ASPECT_RESTING, LEAST_SHARE_OFF_PEAK);
}

// A line's size may be that of its worst case, and one of its buffers may go unused by chance.
static void judge_origin(const struct hearing *hearing, const struct provenance *origin) {
  uint64_t count = origin->tallies[ASPECT_ALL].count;
  if (origin->tallies[ASPECT_UNUSED].count > count / 2)
    suspect_origin(hearing, origin, FAULT_UNUSED, ASPECT_UNUSED, LEAST_SHARE_IF_UNUSED);
  if (origin->tallies[ASPECT_OVERSIZED].count == count)
    suspect_origin(hearing, origin, FAULT_OVERSIZED, ASPECT_OVERSIZED, LEAST_SHARE);
  judge_frees(hearing, origin);
  judge_allocations(hearing, origin);
  judge_rests(hearing, origin);
}

// The last pass of a loop that prepares the next is not worth a special case.
static void judge_writes(const struct hearing *hearing, const struct dead_writes *writes) {
  // A wrapper that fills what it allocates may do so rightly for its other callers.
  const struct host_frame *owner = writes->allocated_at;
  bool is_in_wrapper = owner && caller_beside(writes->frame, owner) == owner;
  if (writes->dead_bytes > writes->bytes / 2 && is_share(hearing, writes->dead_bytes, LEAST_SHARE))
    suspect(hearing,
            (struct suspicion){FAULT_DEAD_WRITE, writes->dead_bytes, writes->doubt,
                               .frame = is_in_wrapper ? owner : writes->frame, .writes = *writes});
}

void add_suspicions(struct builder *builder, const struct lifetimes *lifetimes,
                    struct sight sight) {
  const struct hearing hearing = {builder, &lifetimes->peaks, sight};
  EACH(bad, lifetimes->bad_frees)
    suspect(&hearing, (struct suspicion){FAULT_BAD_FREE, (*bad)->bytes, .frame = (*bad)->frame,
                                         .bad_frees = **bad});
  if (sight.is_blind)
    return;
  EACH(origin, lifetimes->origins)
    judge_origin(&hearing, *origin);
  EACH(writes, lifetimes->writes)
    judge_writes(&hearing, *writes);
}
