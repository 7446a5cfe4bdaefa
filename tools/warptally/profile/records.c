// One function for each type of record.
#include "profile/decoder.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BYTES = 256 };

// The item that an earlier record made under this key, for this one to overwrite, or a new one.
static void *latest(struct decoder *decoder, const char *key, size_t size, bool *is_new) {
  void *item = map_get(&decoder->known, key);
  *is_new = !item;
  if (!item) {
    item = arena_array(decoder->arena, 1, size);
    map_put(decoder->arena, &decoder->known, arena_string(decoder->arena, key), item);
  }
  return item;
}

static void *latest_by_id(struct decoder *decoder, const json_t *record, const char *type,
                          size_t size, bool *is_new) {
  char key[KEY_BYTES];
  snprintf(key, sizeof key, "%s %" PRIu64, type, get_number(decoder, record, "id"));
  return latest(decoder, key, size, is_new);
}

// Null, with the record marked, if no earlier record describes the kernel.
static struct profile_kernel *get_kernel(struct decoder *decoder, const json_t *record) {
  char key[KEY_BYTES];
  snprintf(key, sizeof key, "kernel %" PRIu64, get_number(decoder, record, "kernel"));
  struct profile_kernel *kernel = map_get(&decoder->known, key);
  if (!kernel)
    mark_bad(decoder, "kernel");
  return kernel;
}

static struct profile_kernel *optional_kernel(struct decoder *decoder, const json_t *record) {
  return json_object_get(record, "kernel") ? get_kernel(decoder, record) : NULL;
}

static void decode_device(struct decoder *decoder, const json_t *record) {
  if (!decoder->profile->device)
    decoder->profile->device = get_string(decoder, record, "name");
  decoder->profile->is_simulated |= optional_flag(record, "simulated");
}

static void decode_warning(struct decoder *decoder, const json_t *record) {
  *APPEND(decoder->arena, decoder->profile->warnings) = (struct warning){
      get_string(decoder, record, "code"), get_string(decoder, record, "message"), true};
}

static void decode_source(struct decoder *decoder, const json_t *record) {
  struct source *source = ARENA_NEW(decoder->arena, struct source, 1);
  char *rest = arena_string(decoder->arena, json_string_value(json_object_get(record, "text")));
  if (!rest)
    mark_bad(decoder, "text");
  while (rest && *rest) {
    char *line = rest;
    char *end = line + strcspn(line, "\r\n");
    rest = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
    *end = '\0';
    *APPEND(decoder->arena, source->lines) = line;
  }
  map_put(decoder->arena, &decoder->known,
          arena_printf(decoder->arena, "source %s", get_string(decoder, record, "id")), source);
}

static void decode_kernel(struct decoder *decoder, const json_t *record) {
  bool is_new = false;
  struct profile_kernel *kernel = latest_by_id(decoder, record, "kernel", sizeof *kernel, &is_new);
  if (is_new)
    *APPEND(decoder->arena, decoder->profile->kernels) = kernel;
  kernel->id = get_number(decoder, record, "id");
  kernel->symbol = get_string(decoder, record, "symbol");
  kernel->name = get_string(decoder, record, "name");
  kernel->signature = get_string(decoder, record, "signature");
}

static void decode_kernel_code(struct decoder *decoder, const json_t *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (kernel && !kernel->code)
    kernel->code = decode_code(decoder, json_object_get(record, "code"));
}

static void decode_example(struct decoder *decoder, const json_t *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  struct example *example = ARENA_NEW(decoder->arena, struct example, 1);
  example->mask =
      (uint32_t)number_below(decoder, json_object_get(record, "mask"), "mask", 1ULL << 32);
  get_numbers(decoder, record, "addresses", example->address, WARP_LANES);
  if (kernel)
    map_put(decoder->arena, &kernel->examples,
            arena_printf(decoder->arena, "%" PRIu64, get_number(decoder, record, "index")),
            example);
}

static void decode_counts(struct decoder *decoder, const json_t *record, const struct code *code,
                          struct group *group) {
  group->counted_warps = get_number(decoder, record, "counted_warps");
  if (!code || !group->counted_warps || group->counted > group->launches ||
      json_array_size(json_object_get(record, "values")) != code->value_count) {
    mark_bad(decoder, "values");
    return;
  }
  if (!group->values)
    group->values = ARENA_NEW(decoder->arena, uint64_t, code->value_count);
  get_numbers(decoder, record, "values", group->values, code->value_count);
}

static void decode_launches(struct decoder *decoder, const json_t *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  uint64_t grid_log2 = get_number(decoder, record, "grid_log2");
  uint64_t block_threads = get_number(decoder, record, "block_threads");
  char key[KEY_BYTES];
  snprintf(key, sizeof key, "launches %" PRIu64 " %" PRIu64 " %" PRIu64, kernel->id, grid_log2,
           block_threads);
  bool is_new = false;
  struct group *group = latest(decoder, key, sizeof *group, &is_new);
  if (is_new)
    *APPEND(decoder->arena, kernel->groups) = group;
  *group = (struct group){.grid_log2 = grid_log2,
                          .block_threads = block_threads,
                          .launches = get_number(decoder, record, "launches"),
                          .warps = get_number(decoder, record, "warps"),
                          .registers = optional_number(decoder, record, "registers"),
                          .active_warps = optional_number(decoder, record, "active_warps"),
                          .max_warps = optional_number(decoder, record, "max_warps"),
                          .counted = optional_number(decoder, record, "counted"),
                          .values = group->values};
  if (group->counted)
    decode_counts(decoder, record, kernel->code, group);
}

static void decode_skipped(struct decoder *decoder, const json_t *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  const char *reason = get_string(decoder, record, "reason");
  char key[KEY_BYTES];
  snprintf(key, sizeof key, "skipped %" PRIu64 " %s", kernel->id, reason);
  bool is_new = false;
  struct skip *skip = latest(decoder, key, sizeof *skip, &is_new);
  if (is_new)
    *APPEND(decoder->arena, kernel->skips) = skip;
  *skip = (struct skip){reason, get_number(decoder, record, "launches")};
}

static void decode_times(struct decoder *decoder, const json_t *record) {
  bool is_new = false;
  struct timing *timing = latest_by_id(decoder, record, "times", sizeof *timing, &is_new);
  if (is_new)
    *APPEND(decoder->arena, decoder->profile->timings) = timing;
  *timing =
      (struct timing){.symbol = is_new ? get_string(decoder, record, "symbol") : timing->symbol,
                      .kernel = optional_kernel(decoder, record),
                      .grid_log2 = get_number(decoder, record, "grid_log2"),
                      .block_threads = get_number(decoder, record, "block_threads"),
                      .launches = get_number(decoder, record, "launches"),
                      .warps = get_number(decoder, record, "warps"),
                      .registers = optional_number(decoder, record, "registers"),
                      .untouched = get_number(decoder, record, "untouched"),
                      .untouched_ns = get_number(decoder, record, "untouched_ns"),
                      .probed = get_number(decoder, record, "probed"),
                      .probed_ns = get_number(decoder, record, "probed_ns")};
}

static void decode_calls(struct decoder *decoder, const json_t *record) {
  static const char *const kinds[CALL_KINDS] = {"launch",     "failed-launch", "graph-launch",
                                                "allocation", "free",          "copy"};
  enum call_kind kind = (enum call_kind)get_choice(decoder, record, "kind", kinds, CALL_KINDS);
  if (kind == CALL_KINDS)
    return;
  bool is_new = false;
  struct calls *calls = latest_by_id(decoder, record, "calls", sizeof *calls, &is_new);
  if (is_new) {
    *APPEND(decoder->arena, decoder->profile->calls) = calls;
    *calls = (struct calls){.kind = kind,
                            .file = optional_string(decoder, record, "file"),
                            .line = (uint32_t)optional_number(decoder, record, "line"),
                            .text = optional_string(decoder, record, "text"),
                            .detail = kind == CALL_ALLOCATION
                                          ? get_string(decoder, record, "memory")
                                          : optional_string(decoder, record, "direction"),
                            .kernel = optional_kernel(decoder, record)};
  }
  calls->count = get_number(decoder, record, "count");
  calls->bytes = optional_number(decoder, record, "bytes");
  calls->live_count = optional_number(decoder, record, "live_count");
  calls->live_bytes = optional_number(decoder, record, "live_bytes");
}

static void decode_memory(struct decoder *decoder, const json_t *record) {
  decoder->profile->has_peak = true;
  decoder->profile->peak_bytes = get_number(decoder, record, "peak_bytes");
  decoder->profile->unseen_frees = get_number(decoder, record, "unseen_frees");
}

static void decode_incident(struct decoder *decoder, const json_t *record) {
  bool is_new = false;
  struct incident *incident = latest_by_id(decoder, record, "incident", sizeof *incident, &is_new);
  if (is_new)
    *APPEND(decoder->arena, decoder->profile->incidents) = incident;
  *incident = (struct incident){.kind = get_string(decoder, record, "kind"),
                                .symbol = optional_string(decoder, record, "symbol"),
                                .file = optional_string(decoder, record, "file"),
                                .is_approximate = optional_flag(record, "approximate"),
                                .lanes = optional_number(decoder, record, "lanes"),
                                .what = get_string(decoder, record, "what"),
                                .who = optional_string(decoder, record, "who")};
  if (incident->file)
    incident->line =
        (uint32_t)number_below(decoder, json_object_get(record, "line"), "line", INT32_MAX);
  decoder->profile->is_simulated = true;
}

static void decode_end(struct decoder *decoder, const json_t *record) {
  decoder->profile->is_complete = true;
  decoder->profile->is_stopped = optional_flag(record, "stopped");
  decoder->profile->exited_normally =
      json_object_get(record, "status") && !get_number(decoder, record, "status");
}

void decode_record(struct decoder *decoder, const json_t *record) {
  static const struct {
    const char *type;
    void (*decode)(struct decoder *, const json_t *);
  } decoders[] = {
      {"device", decode_device},     {"warning", decode_warning},  {"source", decode_source},
      {"kernel", decode_kernel},     {"code", decode_kernel_code}, {"example", decode_example},
      {"launches", decode_launches}, {"skipped", decode_skipped},  {"times", decode_times},
      {"calls", decode_calls},       {"memory", decode_memory},    {"end", decode_end},
      {"incident", decode_incident},
  };
  const char *type = json_string_value(json_object_get(record, "type"));
  if (!type) {
    mark_bad(decoder, "type");
    return;
  }
  for (size_t i = 0; i < sizeof decoders / sizeof *decoders; i++)
    if (!strcmp(type, decoders[i].type))
      decoders[i].decode(decoder, record);
}
