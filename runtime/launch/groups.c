#include "launch/groups.h"

#include "launch/estimate.h"
#include "launch/examples.h"
#include "launch/slots.h"
#include "profile/writer.h"
#include "session/settings.h"
#include "support/hash.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Room for the values and margins of any kernel that has counts, so that writing allocates nothing.
static uint64_t *scratch;
static size_t scratch_values;

// The group's launches come last, since a change in them has it written again.
static void add_launches(struct group *group, enum origin origin, uint64_t launches,
                         uint64_t warps) {
  group->series[origin].launches += launches;
  if (origin == BY_CALL) {
    group->kernel->pace.launches += launches;
    group->kernel->pace.warps += warps;
  }
  group->warps += warps;
  group->launches += launches;
}

// No call passes after this, so the series keeps its length while the lock is held.
static void lengthen(struct group *group, enum origin origin, int64_t step) {
  if (origin == BY_CALL)
    group->last_to_pass = 0;
  group->series[origin].length += (uint64_t)step;
}

void group_enrol(struct group *group, struct sample sample) {
  lengthen(group, sample.origin, 1);
  add_launches(group, sample.origin, sample.launches, sample.warps);
}

void group_withdraw(struct group *group, struct sample sample) {
  lengthen(group, sample.origin, -1);
  add_launches(group, sample.origin, -sample.launches, -sample.warps);
}

bool group_allow_passing(struct group *group) {
  const struct series *calls = &group->series[BY_CALL];
  uint64_t length = calls->length;
  if (!group->kernel->is_selected)
    group->last_to_pass = UINT64_MAX;
  else if (!settings.exact)
    group->last_to_pass = length + schedule_uncounted_ahead(&calls->schedule, length);
  return group->last_to_pass > length;
}

uint64_t group_pass(struct group *group, uint64_t warps) {
  struct series *calls = &group->series[BY_CALL];
  uint64_t length = calls->length;
  do {
    if (length >= group->last_to_pass)
      return 0;
  } while (!atomic_compare_exchange_weak(&calls->length, &length, length + 1));
  add_launches(group, BY_CALL, 1, warps);
  return length + 1;
}

static uint64_t seed_of(const struct group *group) {
  return sampling_seed(settings.seed) + ((uint64_t)group->kernel->id << 40) +
         shape_key(group->shape);
}

uint32_t group_time_weight(const struct group *group, uint64_t number, uint64_t warps) {
  return group->kernel->is_selected ? sampling_time_weight(seed_of(group), number, warps) : 1;
}

// An argument's first byte changes with a count or a flag, but not with a buffer, since buffers are
// aligned. Until the twin is loaded, the number of arguments is not known.
static void note_inputs(struct kernel *kernel, uint64_t warps, void *const *arguments) {
  if (!kernel->table.bytes || !arguments)
    return;
  uint64_t hash = hash_bytes(EMPTY_HASH, (const char *)&warps, sizeof warps);
  for (uint32_t i = 0; i < kernel->table.header.parameters; i++)
    hash = hash_bytes(hash, arguments[i], arguments[i] != NULL);
  pace_note_inputs(&kernel->pace, hash);
}

struct draw group_draw_call(struct group *group, uint64_t warps, void *const *arguments) {
  struct series *calls = &group->series[BY_CALL];
  struct kernel *kernel = group->kernel;
  uint64_t number = calls->length;
  if (settings.exact || schedule_uncounted_ahead(&calls->schedule, number - 1))
    return (struct draw){number, settings.exact};
  note_inputs(kernel, warps, arguments);
  slots_harvest();
  const struct pace *pace = &kernel->pace;
  return schedule_draw(
      &calls->schedule, seed_of(group), number,
      (struct outlook){pace->launches, warps ? pace->warps / warps : 0, pace_density(pace)});
}

// Every group has the same seed, so that those of one graph are counted in the same replays.
struct draw group_draw_replay(struct group *group, double density) {
  struct series *replays = &group->series[BY_REPLAY];
  uint64_t number = replays->length;
  if (settings.exact)
    return (struct draw){number, 1};
  return schedule_draw(&replays->schedule, sampling_seed(settings.seed), number,
                       (struct outlook){number, number, density});
}

bool group_is_due_for_replay(const struct group *group) {
  const struct series *replays = &group->series[BY_REPLAY];
  return !settings.exact && replays->length >= replays->schedule.planned;
}

static bool make_room(struct group *group, struct series *series, size_t count) {
  if (count >= scratch_values) {
    uint64_t *larger = realloc(scratch, 2 * (count + 1) * sizeof *scratch);
    if (!larger)
      return false;
    scratch = larger;
    scratch_values = count + 1;
  }
  if (!group->values)
    group->values = calloc(count + 1, sizeof *group->values);
  if (!series->estimate && !settings.exact)
    series->estimate = estimate_create(count);
  return group->values && (series->estimate || settings.exact);
}

void group_add_slot(struct group *group, void *slot, struct sample sample) {
  struct kernel *kernel = group->kernel;
  struct series *series = &group->series[sample.origin];
  size_t count = kernel->table.header.values;
  if (!make_room(group, series, count)) {
    kernel_skip(kernel, SKIP_NO_SLOT, sample.launches);
    return;
  }
  if (!table_read_slot(&kernel->table, slot, scratch)) {
    kernel_skip(kernel, SKIP_INCONSISTENT, sample.launches);
    return;
  }
  for (size_t i = 0; i < count; i++)
    group->values[i] += sample.draw.weight * scratch[i];
  group->counted += sample.launches;
  group->counted_warps += sample.draw.weight * sample.warps;
  group->has_changed = true;
  if (series->estimate)
    pace_note_difference(
        &kernel->pace,
        estimate_add(series->estimate, (struct observation){sample.draw, sample.warps, scratch}));
  examples_write_new(kernel, slot, sample.moment);
}

// Calls may be passing meanwhile, so a series can be ahead of `launches`.
static void write_counts(const struct group *group, uint64_t launches) {
  size_t count = group->kernel->table.header.values;
  struct totals totals = {group->counted_warps,
                          memcpy(scratch, group->values, count * sizeof *scratch),
                          memset(scratch + count, 0, count * sizeof *scratch)};
  for (const struct series *each = group->series; each < group->series + ORIGINS; each++)
    if (each->estimate)
      estimate_settle(each->estimate, each->length, &totals);
  uint64_t sampled = 0;
  for (const struct series *each = group->series; each < group->series + ORIGINS; each++)
    if (each->estimate)
      sampled +=
          (uint64_t)((double)each->launches *
                     estimate_margins(each->estimate, &each->schedule, each->length, &totals));
  record_number("counted", group->counted);
  record_number("counted_warps", totals.warps);
  record_numbers("values", totals.values, count);
  if (sampled) {
    record_number("sampled", sampled < launches ? sampled : launches);
    record_numbers("margins", totals.margins, count);
    record_flag("replayed", group->series[BY_REPLAY].estimate);
  }
}

static void write_group(const struct group *group, uint64_t launches) {
  record_begin("launches");
  record_number("kernel", group->kernel->id);
  record_number("grid_log2", group->shape.grid_log2);
  record_number("block_threads", group->shape.block_threads);
  record_number("launches", launches);
  record_number("warps", group->warps);
  if (group->registers) {
    record_number("registers", (uint64_t)group->registers);
    record_number("local_bytes", (uint64_t)group->local_bytes);
  }
  if (group->active_warps && group->max_warps) {
    record_number("active_warps", (uint64_t)group->active_warps);
    record_number("max_warps", (uint64_t)group->max_warps);
  }
  if (group->given_bytes)
    record_number("given_bytes", group->given_bytes);
  if (group->counted)
    write_counts(group, launches);
  record_end();
}

// A group's first launch may yet fail, so it waits for `has_changed`.
void group_write(struct group *group) {
  uint64_t launches = group->launches;
  bool have_some_passed = group->written_launches && launches != group->written_launches;
  if (launches && (group->has_changed || have_some_passed)) {
    write_group(group, launches);
    group->written_launches = launches;
  }
  group->has_changed = false;
}
