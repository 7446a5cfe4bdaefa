#include "memory/judging.h"

#include "memory/reaches.h"
#include "support/clock.h"

// Other buffers matter to this one from this share of the peak on.
enum { PEAK_PARTS = 10 };
// A rest of fewer launches is not tallied.
enum { SHORTEST_REST = 4 };

struct trial {
  const struct allocation *allocation;
  const struct lifetime *life;
  const struct hindsight *hindsight;
  struct sums *sums;
  struct moment last; // Its last use, presumed or not; its birth if it had none.
  bool is_at_peak;
  struct example example;
};

struct moment last_use_of(const struct lifetime *life, bool *is_presumed) {
  struct moment last = moment_load(&life->last);
  struct moment presumed = reaches_presume(life, last.step);
  *is_presumed = presumed.step;
  return presumed.step ? presumed : last;
}

struct need need_of(const struct allocation *allocation, uint64_t end_step) {
  const struct lifetime *life = &allocation->life;
  bool is_presumed = false;
  uint64_t last = last_use_of(life, &is_presumed).step;
  struct need need = {life->born.step, life->first.step, last ? last : life->born.step};
  if (life->is_needed_from_birth || (is_presumed && !need.first))
    need.first = need.born;
  if (life->exposure & EXPOSED_FOR_GOOD || need.last > end_step)
    need.last = end_step;
  return need;
}

static uint64_t less(uint64_t from, uint64_t part) {
  return from > part ? from - part : 0;
}

static double weight_of(const struct example *example) {
  return (double)(example->bytes - example->used_bytes) * (double)(example->launches + 1);
}

static struct tally *add_to(const struct trial *trial, enum aspect aspect, struct example example,
                            unsigned doubts) {
  struct tally *tally = &trial->sums->tallies[aspect];
  if (!tally->count++ || weight_of(&example) > weight_of(&tally->example))
    tally->example = example;
  tally->bytes += example.bytes;
  tally->byte_launches += (double)example.bytes * (double)example.launches;
  tally->doubts |= doubts;
  return tally;
}

// The line in the function that owns the buffer or, if the lateness begins before a function that
// it calls returns, in that one.
static struct frame *line_beside(const struct trial *trial, struct frame *use,
                                 const struct frame *witness) {
  struct frame *by_owner = frame_beside(use, origin_frame(trial->allocation->origin));
  struct frame *by_witness = witness ? frame_beside(use, witness) : by_owner;
  return by_witness->depth > by_owner->depth ? by_witness : by_owner;
}

// A free or an allocation that is simply put beside a line which runs more often breaks the
// program.
static void advise(const struct trial *trial, struct example *example, enum example_frame role,
                   struct frame *line) {
  bool is_free = role == FRAME_FREE_AFTER || role == FRAME_REST_FROM;
  example->frames[role] = line;
  if (frame_outruns(line, origin_frame(trial->allocation->origin)))
    example->flags |= is_free ? EXAMPLE_REPEATED : EXAMPLE_BEFORE_REPEATED;
}

static void describe(struct trial *trial) {
  const struct lifetime *life = trial->life;
  const struct hindsight *hindsight = trial->hindsight;
  bool is_presumed = false;
  struct moment last = last_use_of(life, &is_presumed);
  bool is_hidden = life->exposure & EXPOSED_FOR_GOOD;
  struct example *example = &trial->example;
  *example = (struct example){
      .bytes = trial->allocation->bytes,
      .flags = (last.earlier_step > life->born.step ? EXAMPLE_REPEATED : 0) |
               (is_presumed ? EXAMPLE_PRESUMED : 0) | (is_hidden ? EXAMPLE_HIDDEN : 0)};
  example->frames[FRAME_FIRST_USE] = life->first.frame;
  example->frames[FRAME_LAST_USE] = last.frame;
  example->frames[FRAME_FREE] = hindsight->moment.frame;
  trial->last = last.step ? last : life->born;
  if (is_hidden || hindsight->end.fate == FATE_UNKNOWN || !last.step)
    return;
  bool is_late = hindsight->moment.step > last.step;
  advise(trial, example, FRAME_FREE_AFTER,
         line_beside(trial, last.frame, is_late ? hindsight->end.latest_work : NULL));
}

static bool is_sizeable(const struct trial *trial, uint64_t bytes) {
  return bytes >= trial->hindsight->peak.bytes / PEAK_PARTS;
}

static void judge_lateness_at_peak(const struct trial *trial, struct example example,
                                   unsigned doubts, bool is_hinted) {
  const struct lifetime *life = trial->life;
  const struct moment *peak = &trial->hindsight->peak.moment;
  bool is_presumed = example.flags & EXAMPLE_PRESUMED;
  if (!is_presumed && is_sizeable(trial, less(trial->hindsight->births, life->births_at_last)))
    add_to(trial, ASPECT_CROWDING, example, doubts)->handled_bytes += is_hinted ? example.bytes : 0;
  if (trial->last.step >= peak->step)
    return;
  advise(trial, &example, FRAME_FREE_AFTER, line_beside(trial, trial->last.frame, peak->frame));
  // The release may come during the allocation that would have made the peak.
  bool is_released = life->released.step && life->released.step <= peak->step;
  add_to(trial, ASPECT_DEAD_AT_PEAK, example, doubts)->handled_bytes +=
      is_released ? example.bytes : 0;
}

static void judge_lateness(const struct trial *trial) {
  const struct lifetime *life = trial->life;
  const struct moment *end = &trial->hindsight->moment;
  if (end->step <= trial->last.step)
    return;
  struct example example = trial->example;
  example.launches = less(end->launches, trial->last.launches);
  unsigned doubts = reaches_doubts(trial->last.step);
  bool is_hinted = life->hinted_step && life->hinted_step < end->step;
  uint64_t held_ns = less(life->released.step ? life->released.ns : end->ns, trial->last.ns);
  struct tally *late = add_to(trial, ASPECT_LATE, example, doubts);
  late->handled_bytes += is_hinted ? example.bytes : 0;
  late->proved_bytes += is_hinted && trial->allocation->is_proved ? example.bytes : 0;
  late->byte_seconds += (double)example.bytes * (double)held_ns / NS_PER_SECOND;
  if (trial->is_at_peak && example.frames[FRAME_LAST_USE])
    judge_lateness_at_peak(trial, example, doubts, is_hinted);
}

static void judge_wait(const struct trial *trial) {
  const struct lifetime *life = trial->life;
  if (!life->first.step || life->is_needed_from_birth)
    return;
  struct example example = trial->example;
  example.launches = life->wait.launches;
  advise(trial, &example, FRAME_ALLOCATE_BEFORE, line_beside(trial, life->first.frame, NULL));
  if (example.launches)
    add_to(trial, ASPECT_WAITING, example, life->wait.doubts);
  if (!trial->is_at_peak || life->first.step <= trial->hindsight->peak.moment.step)
    return;
  struct tally *unborn = add_to(trial, ASPECT_UNBORN_AT_PEAK, example, life->wait.doubts);
  if (unborn->count == 1 || life->first.step < unborn->first_step)
    unborn->first_step = life->first.step;
  if (is_sizeable(trial, less(trial->hindsight->peak.bytes, life->held_at_first)))
    add_to(trial, ASPECT_OUTWAITING, example, life->wait.doubts);
}

static void judge_rest(const struct trial *trial) {
  const struct stretch *rest = &trial->life->rest;
  uint64_t peak_step = trial->hindsight->peak.moment.step;
  if (rest->launches < SHORTEST_REST)
    return;
  struct example example = trial->example;
  example.launches = rest->launches;
  example.flags &= ~EXAMPLE_REPEATED; // That was of its last use.
  advise(trial, &example, FRAME_REST_FROM, line_beside(trial, rest->from, rest->to));
  advise(trial, &example, FRAME_REST_TO, line_beside(trial, rest->to, rest->from));
  add_to(trial, ASPECT_RESTING, example, rest->doubts);
  if (trial->is_at_peak && rest->from_step < peak_step && peak_step < rest->to_step)
    add_to(trial, ASPECT_RESTING_AT_PEAK, example, rest->doubts);
}

// Launches that were not traced are taken to be like those that were, with a doubt.
static void judge_size(const struct trial *trial) {
  const struct lifetime *life = trial->life;
  bool has_unplaced = life->has_unplaced_use || reaches_presume(life, 0).step;
  if (life->highest <= life->lowest || (has_unplaced && !life->has_touches))
    return;
  struct example example = trial->example;
  example.used_bytes = life->highest - life->lowest;
  unsigned doubts = reaches_doubts(life->born.step) | (has_unplaced ? REACHES_POINTERS : 0);
  if (example.used_bytes <= example.bytes / 2 && !padding_of(trial->allocation))
    add_to(trial, ASPECT_OVERSIZED, example, doubts);
}

void judge_lifetime(const struct allocation *allocation, const struct hindsight *hindsight,
                    struct sums *sums) {
  const struct lifetime *life = &allocation->life;
  struct trial trial = {allocation, life, hindsight, sums,
                        .is_at_peak = device_bytes_of(allocation) &&
                                      life->born.step <= hindsight->peak.moment.step};
  describe(&trial);
  sums->padding_bytes += padding_of(allocation);
  add_to(&trial, ASPECT_ALL, trial.example, 0);
  if (trial.is_at_peak)
    add_to(&trial, ASPECT_AT_PEAK, trial.example, 0);
  if (hindsight->end.fate == FATE_LEAKED)
    add_to(&trial, ASPECT_LEAKED, trial.example, reaches_doubts(trial.last.step));
  if (hindsight->end.fate == FATE_UNKNOWN || trial.example.flags & EXAMPLE_HIDDEN)
    return;
  if (!trial.example.frames[FRAME_LAST_USE])
    add_to(&trial, ASPECT_UNUSED, trial.example, reaches_doubts(life->born.step));
  judge_lateness(&trial);
  judge_wait(&trial);
  judge_rest(&trial);
  judge_size(&trial);
}
