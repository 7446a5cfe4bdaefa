// Which processes and devices the report is of, and whether they belong together.
#include "analysis/steps.h"

#include <inttypes.h>
#include <string.h>

// Profiles that repeat an earlier one.
struct repeats {
  size_t count;
  const char *first;
  const char *original;
};

struct census {
  struct map paths;       // By the hash of a profile.
  struct map rank_owners; // Paths, by rank and program.
  struct map programs;    // Those that no profiled process started, by name and by build.
  struct map devices;
  struct map gpus; // The names of those that the report is named after.
  bool has_gpu;
  struct repeats profiles;
  struct repeats ranks;
  uint32_t repeated_rank;
};

void begin_processes(struct builder *builder) {
  builder->census = ARENA_NEW(builder->arena, struct census, 1);
}

// Whether an earlier profile had the key.
static bool repeats(struct builder *builder, struct map *paths, const char *key,
                    const struct profile *profile, struct repeats *found) {
  const char *original = map_get(paths, key);
  if (!original) {
    map_put(builder->arena, paths, arena_string(builder->arena, key), (void *)profile->path);
  } else if (!found->count++) {
    found->first = profile->path;
    found->original = original;
  }
  return original;
}

// A rank's children, and the programs that it runs one after another, share its number.
static void notice_repeats(struct builder *builder, const struct profile *profile) {
  struct census *census = builder->census;
  const struct process *process = &profile->process;
  if (repeats(builder, &census->paths, make_key("%" PRIx64, profile->hash).text, profile,
              &census->profiles) ||
      process->rank == NO_RANK || process->parent)
    return;
  const char *program = catalog_string(&builder->catalog, basename(profile->program));
  if (repeats(builder, &census->rank_owners,
              make_key("%u %p", process->rank, (const void *)program).text, profile,
              &census->ranks) &&
      census->ranks.count == 1)
    census->repeated_rank = process->rank;
}

static void notice_program(struct builder *builder, const struct profile *profile) {
  struct map *programs = &builder->census->programs;
  if (profile->process.parent)
    return;
  bool is_first = !programs->count;
  bool has_new_name = false;
  bool has_new_build = true;
  map_item(builder->arena, programs, basename(profile->program), 1, &has_new_name);
  if (profile->build)
    map_item(builder->arena, programs, make_key("/%p", (const void *)profile->build).text, 1,
             &has_new_build);
  if (!is_first && has_new_name && has_new_build)
    warn(builder, "different-runs", "a profile of another program, %s, is added in",
         profile->program);
}

// The report is named after the first profile that has a device, and a real one if there is any.
static void name_run(struct builder *builder, const struct profile *profile) {
  struct report *report = builder->report;
  struct census *census = builder->census;
  bool is_on_gpu = profile->devices.count && !profile->is_simulated;
  if (report->command && (report->device || !profile->devices.count) &&
      (census->has_gpu || !is_on_gpu))
    return;
  report->command = arena_string(builder->arena, profile->command);
  report->device = profile->devices.count ? profile->devices.items[0].name : NULL;
  census->has_gpu = is_on_gpu;
  if (is_on_gpu)
    EACH(device, profile->devices)
      map_put(builder->arena, &census->gpus, device->name, census);
}

static void add_devices(struct builder *builder, const struct profile *profile) {
  struct report *report = builder->report;
  struct census *census = builder->census;
  if (profile->devices.count > report->most_devices)
    report->most_devices = profile->devices.count;
  EACH(device, profile->devices) {
    bool is_new = false;
    struct used_device *used = map_item(builder->arena, &census->devices,
                                        make_key("%" PRIu64 " %p %d", device->index,
                                                 (const void *)device->name, device->is_simulated)
                                            .text,
                                        sizeof *used, &is_new);
    if (is_new) {
      used->device = *device;
      *APPEND(builder->arena, report->devices) = used;
    }
    bool has_peak = profile->has_peak && (profile->device_peaks || profile->devices.count == 1);
    uint64_t peak =
        profile->device_peaks ? profile->device_peaks[device->index] : profile->peak_bytes;
    used->has_peak |= has_peak;
    if (has_peak && peak > used->peak_bytes)
      used->peak_bytes = peak;
    if (!profile->is_simulated && !map_get(&census->gpus, device->name))
      warn(builder, "different-runs", "a profile from another GPU, " NAME_FORMAT ", is added in",
           device->name);
  }
}

static void warn_of_ending(struct builder *builder, const struct profile *profile) {
  const struct process *process = &profile->process;
  if (process->ending == ENDING_CUT_SHORT && !has_warning(&profile->warnings, "cut-short"))
    warn(builder, "cut-short",
         "%s is cut short, so this shows only its whole records and no leaks; let the program exit "
         "normally, or copy the file again",
         profile->path);
  if (process->ending == ENDING_STOPPED)
    warn(builder, "stopped",
         "the CPU executor stopped the program, so this shows only what ran before, and no leaks");
  if (process->ending != ENDING_SIGNAL)
    return;
  const char *who = process->rank == NO_RANK
                        ? "the program"
                        : arena_printf(builder->scratch, "rank %u", process->rank);
  const char *name = sigabbrev_np(process->signal);
  warn(builder, "signal",
       "%s%s was ended by signal %d%s, so this shows only what ran before, and no leaks",
       process->parent && process->parent != process->pid ? "a child of " : "", who,
       process->signal, name ? arena_printf(builder->scratch, " (SIG%s)", name) : "");
}

void add_process(struct builder *builder, const struct profile *profile) {
  struct report *report = builder->report;
  *APPEND(builder->arena, report->processes) = profile->process;
  report->is_complete &= profile->process.ending != ENDING_CUT_SHORT;
  report->is_simulated |= profile->is_simulated;
  report->is_sampled |= profile->is_sampled;
  name_run(builder, profile);
  warn_of_ending(builder, profile);
  notice_repeats(builder, profile);
  notice_program(builder, profile);
  add_devices(builder, profile);
}

static const char *describe_rest(struct arena *arena, const struct repeats *found) {
  return found->count > 1 ? arena_printf(arena, " (%zu profiles repeat another)", found->count)
                          : "";
}

static int compare_devices(const void *a, const void *b) {
  const struct device *left = &(*(struct used_device *const *)a)->device;
  const struct device *right = &(*(struct used_device *const *)b)->device;
  if (left->index != right->index)
    return left->index < right->index ? -1 : 1;
  int order = strcmp(left->name, right->name);
  return order ? order : left->is_simulated - right->is_simulated;
}

void finish_processes(struct builder *builder) {
  struct report *report = builder->report;
  const struct census *census = builder->census;
  SORT(report->devices, compare_devices);
  report->is_mixed = report->is_simulated && census->has_gpu;
  if (report->is_mixed)
    warn(builder, "different-runs",
         "a profile from the CPU executor is added in, so some counts are simulated, and times are "
         "scaled up from the launches on the GPU");
  const struct repeats *found = &census->profiles;
  if (found->count && !strcmp(found->first, found->original))
    warn(builder, "duplicate-profile", "a profile in %s is given twice, and counts twice%s",
         found->first, describe_rest(builder->arena, found));
  else if (found->count)
    warn(builder, "duplicate-profile", "%s is a duplicate of %s, and so counts twice%s",
         found->first, found->original, describe_rest(builder->arena, found));
  found = &census->ranks;
  if (found->count)
    warn(builder, "duplicate-rank",
         "rank %u is there twice, in %s and in %s, and both are added to it%s; remove the profiles "
         "of other runs",
         census->repeated_rank, found->original, found->first,
         describe_rest(builder->arena, found));
}
