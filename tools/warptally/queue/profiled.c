#include "queue/profiled.h"

#include "profile/files.h"
#include "profile/lifetimes.h"
#include "profile/reader.h"
#include "queue/idleness.h"
#include "queue/shell.h"
#include "session/guest.h"
#include "support/clock.h"
#include "support/compare.h"
#include "support/installation.h"
#include <inttypes.h>
#include <sys/stat.h>

struct candidate {
  const char *path;
  uint64_t written_ns;
};

struct candidates {
  LIST(struct candidate) list;
  bool is_sorted;
};

struct reading_of_need {
  const struct profiled *profiled;
  struct need need;
  const char *problem;
  size_t processes;
  bool is_part_of_run; // Other processes ran beside it.
};

// Zero if there is no such file.
static uint64_t time_of(const char *path) {
  struct stat status;
  return path && !stat(path, &status) ? ns_of(status.st_mtim) : 0;
}

static struct key key_of_command(uint64_t hash) {
  return make_key("%" PRIx64, hash);
}

const char *index_profiles(struct profiled *profiled, const char *folder) {
  struct profiles profiles = {0};
  const char *problem = add_profiles(profiled->arena, &profiles, folder);
  EACH(path, profiles.list) {
    struct key key = key_of_command(peek_header(profiled->arena, *path).command_hash);
    struct candidates *candidates =
        map_item(profiled->arena, &profiled->by_command, key.text, sizeof *candidates, NULL);
    *APPEND(profiled->arena, candidates->list) = (struct candidate){*path, time_of(*path)};
  }
  return problem;
}

static bool lends(const struct held *held) {
  struct idleness idleness = {0};
  EACH(point, held->points) {
    note_holding(&idleness, point->ns, point->most_bytes);
    note_holding(&idleness, point->ns, point->bytes);
  }
  return is_worth_lending(&idleness, held->until_ns);
}

static const char *flaw_of(const struct profile *profile) {
  if (!exited_normally(&profile->process))
    return "its run failed or was cut short, and may not have come to its peak";
  if (!profile->has_peak)
    return "it records no device memory";
  return profile->device_peaks ? "its run used several GPUs, and a job gets one" : NULL;
}

// Processes are taken to reach their peaks together.
static void take_profile(void *context, const struct profile *profile, struct arena *scratch) {
  (void)scratch;
  struct reading_of_need *reading = context;
  struct need *need = &reading->need;
  if (profile->run != RUN_FIRST)
    return;
  reading->problem = reading->problem ? reading->problem : flaw_of(profile);
  reading->is_part_of_run |= profile->process.parent || profile->ranks > 1;
  const struct held *held = profile->lifetimes ? &profile->lifetimes->held : &(struct held){0};
  uint64_t peak = held->need ? need_after(held->need, 0)
                             : profile->peak_bytes + held->padding_bytes + held->slack_bytes;
  need->bytes = smaller(need->bytes + smaller(peak, INT64_MAX), INT64_MAX);
  need->further_contexts = reading->processes++;
  need->curve = NULL;
  need->lends = !need->further_contexts && lends(held);
  if (profile->is_simulated == reading->profiled->is_on_cpu)
    need->solo_ns = larger(need->solo_ns, held->until_ns);
  if (held->need && !need->further_contexts) {
    struct need_curve *curve = ARENA_NEW(reading->profiled->arena, struct need_curve, 1);
    *curve = *held->need;
    need->curve = curve;
  }
}

static const struct reading_of_need *read_once(struct profiled *profiled, const char *path) {
  bool is_new = false;
  struct reading_of_need *reading =
      map_item(profiled->arena, &profiled->by_path, path, sizeof *reading, &is_new);
  if (!is_new)
    return reading;
  reading->profiled = profiled;
  reading->need = (struct need){NEED_PROFILE, path, .written_ns = time_of(path)};
  struct arena scratch = arena_beside(profiled->arena);
  const char *error =
      read_profiles(&(struct catalog){.arena = &scratch}, path, take_profile, reading);
  if (!reading->processes)
    reading->problem = "it is only of a run for hardware metrics";
  if (error)
    reading->problem = arena_string(profiled->arena, error);
  else if (reading->problem)
    reading->problem =
        arena_printf(profiled->arena, "the profile %s gives no need: %s", path, reading->problem);
  arena_release(&scratch);
  return reading;
}

const char *read_stated_profile(struct profiled *profiled, struct need *need) {
  const struct reading_of_need *reading = read_once(profiled, need->profile);
  *need = reading->need;
  return reading->problem;
}

static int compare_ages(const void *left, const void *right) {
  return compare_numbers(((const struct candidate *)right)->written_ns,
                         ((const struct candidate *)left)->written_ns);
}

struct need find_profiled_need(struct profiled *profiled, const struct job *job) {
  words command = plain_command(job);
  const char *text = profiled->by_command.count ? join(profiled->arena, command, " ") : "";
  if (!*text || strlen(text) >= GUEST_MESSAGE_BYTES - 1) // A profile has no more of it.
    return (struct need){0};
  struct candidates *candidates =
      map_get(&profiled->by_command, key_of_command(hash_of_command(text)).text);
  if (!candidates)
    return (struct need){0};
  if (!candidates->is_sorted)
    SORT(candidates->list, compare_ages);
  candidates->is_sorted = true;
  uint64_t built_ns = time_of(find_program(profiled->arena, command.items[0]));
  EACH(candidate, candidates->list) {
    if (candidate->written_ns < built_ns)
      break;
    const struct reading_of_need *reading = read_once(profiled, candidate->path);
    if (!reading->problem && !reading->is_part_of_run)
      return reading->need;
  }
  return (struct need){0};
}
