// The records that describe a process as a whole.
#include "profile/decoder.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

uint32_t optional_rank(struct decoder *decoder, const struct item *header) {
  if (!member_of(header, "rank"))
    return NO_RANK;
  uint64_t rank = get_number(decoder, header, "rank");
  return check_limit(decoder, rank + 1, MOST_RANKS, "ranks") ? (uint32_t)rank : NO_RANK;
}

void decode_header(struct decoder *decoder, const struct item *header) {
  struct profile *profile = decoder->profile;
  profile->command = arena_string(decoder->arena, get_text(decoder, header, "command"));
  profile->program = optional_string(decoder, header, "program");
  if (!profile->program)
    profile->program =
        arena_printf(decoder->arena, "%.*s", (int)strcspn(profile->command, " "), profile->command);
  profile->build = optional_name(decoder, header, "build");
  static const char *const runs[RUN_UNKNOWN] = {"", "metrics", "samples", "sass"};
  if (member_of(header, "further"))
    profile->run = (enum run_kind)get_choice(decoder, header, "further", runs, RUN_UNKNOWN);
  profile->is_of_one_kernel = profile->run == RUN_SASS && optional_flag(header, "one_kernel");
  profile->job = optional_name(decoder, header, "job");
  profile->run_id = optional_name(decoder, header, "run");
  const char *counting = optional_name(decoder, header, "counting");
  profile->is_sampled = !counting || strcmp(counting, "exact") != 0;
  profile->ranks = optional_number(decoder, header, "ranks");
  check_limit(decoder, profile->ranks, MOST_RANKS, "ranks");
  profile->process = (struct process){.host = optional_name(decoder, header, "host"),
                                      .pid = optional_number(decoder, header, "pid"),
                                      .parent = optional_number(decoder, header, "parent"),
                                      .rank = optional_rank(decoder, header)};
}

void decode_device(struct decoder *decoder, const struct item *record) {
  static const char *const peaks[PEAKS] = {
      "architecture", "multiprocessors",   "clock_khz",  "memory_clock_khz", "memory_bus_bits",
      "l2_bytes",     "floats_per_double", "max_blocks", "registers",        "shared_bytes"};
  struct profile *profile = decoder->profile;
  uint64_t index = optional_number(decoder, record, "index");
  bool is_new = false;
  latest(decoder, make_key("device %" PRIu64, index), 1, &is_new);
  bool is_simulated = optional_flag(record, "simulated");
  if (is_new && check_limit(decoder, index + 1, MOST_DEVICES, "devices")) {
    struct device *device = APPEND(decoder->arena, profile->devices);
    *device = (struct device){index, get_name(decoder, record, "name"), is_simulated, {0}};
    for (enum peak peak = 0; peak < PEAKS; peak++)
      device->peaks[peak] = optional_number(decoder, record, peaks[peak]);
  }
  profile->is_simulated |= is_simulated;
}

void decode_warning(struct decoder *decoder, const struct item *record) {
  struct warning warning = {get_name(decoder, record, "code"), get_name(decoder, record, "message"),
                            true};
  bool is_new = false;
  latest(decoder, make_key("warning %p", (const void *)warning.message), 1, &is_new);
  if (is_new)
    *APPEND(decoder->arena, decoder->profile->warnings) = warning;
}

bool has_warning(const warning_list *warnings, const char *code) {
  EACH(warning, *warnings)
    if (!strcmp(warning->code, code))
      return true;
  return false;
}

void decode_memory(struct decoder *decoder, const struct item *record) {
  struct profile *profile = decoder->profile;
  profile->has_peak = true;
  profile->peak_bytes = get_number(decoder, record, "peak_bytes");
  profile->unseen_frees = get_number(decoder, record, "unseen_frees");
  size_t devices = array_length(member_of(record, "device_peaks"));
  if (!devices || !check_limit(decoder, devices, MOST_DEVICES, "devices"))
    return;
  if (!profile->device_peaks)
    profile->device_peaks = ARENA_NEW(decoder->arena, uint64_t, MOST_DEVICES);
  get_numbers(decoder, record, "device_peaks", profile->device_peaks, devices);
}

void decode_end(struct decoder *decoder, const struct item *record) {
  struct process *process = &decoder->profile->process;
  process->has_status = member_of(record, "status");
  process->status = optional_number(decoder, record, "status");
  const struct item *signal = member_of(record, "signal");
  process->signal = signal ? (int)number_below(decoder, signal, "signal", INT_MAX) : 0;
  if (optional_flag(record, "stopped"))
    process->ending = ENDING_STOPPED;
  else if (signal)
    process->ending = ENDING_SIGNAL;
  else if (optional_flag(record, "exec"))
    process->ending = ENDING_EXEC;
  else
    process->ending = optional_flag(record, "immediate") ? ENDING_IMMEDIATE : ENDING_EXIT;
}
