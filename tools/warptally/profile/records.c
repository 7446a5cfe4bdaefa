// One function for each type of record. One that replaces another brings new numbers, and its text
// is taken to be the same, so it costs no memory.
#include "profile/decoder.h"

#include <inttypes.h>
#include <string.h>

static void *latest_by_id(struct decoder *decoder, const struct item *record, const char *type,
                          size_t size, bool *is_new) {
  return latest(decoder, make_key("%s %" PRIu64, type, get_number(decoder, record, "id")), size,
                is_new);
}

// Null, with the record marked, if no earlier record describes the kernel.
static struct profile_kernel *get_kernel(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = map_get(
      &decoder->known, make_key("kernel %" PRIu64, get_number(decoder, record, "kernel")).text);
  if (!kernel)
    mark_bad(decoder, "kernel");
  return kernel;
}

static struct profile_kernel *optional_kernel(struct decoder *decoder, const struct item *record) {
  return member_of(record, "kernel") ? get_kernel(decoder, record) : NULL;
}

// Null if the record has none.
static const struct source *optional_source(struct decoder *decoder, const struct item *record) {
  const struct item *text = member_of(record, "text");
  if (text && !is_kind(text, ITEM_STRING))
    mark_bad(decoder, "text");
  check_limit(decoder, string_length(text), MOST_SOURCE_BYTES, "bytes in a source file");
  return text && !decoder->fault
             ? catalog_source(decoder->catalog, string_of(text), string_length(text))
             : NULL;
}

static void decode_source(struct decoder *decoder, const struct item *record) {
  const char *id = get_text(decoder, record, "id");
  if (map_get(&decoder->sources, id))
    return;
  const struct source *source = optional_source(decoder, record);
  if (!source)
    mark_bad(decoder, "text");
  map_put(decoder->arena, &decoder->sources, arena_string(decoder->arena, id), (void *)source);
  check_limit(decoder, decoder->sources.count, MOST_SOURCES, "source files");
}

static void decode_kernel(struct decoder *decoder, const struct item *record) {
  bool is_new = false;
  struct profile_kernel *kernel = latest_by_id(decoder, record, "kernel", sizeof *kernel, &is_new);
  if (!is_new)
    return;
  *APPEND(decoder->arena, decoder->profile->kernels) = kernel;
  check_limit(decoder, decoder->profile->kernels.count, MOST_KERNELS, "kernels");
  kernel->id = get_number(decoder, record, "id");
  kernel->symbol = get_name(decoder, record, "symbol");
  kernel->name = get_name(decoder, record, "name");
  kernel->signature = get_name(decoder, record, "signature");
}

static void decode_kernel_code(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (kernel && !kernel->code)
    kernel->code = decode_code(decoder, member_of(record, "code"));
}

// The index and the mask of a record of this type, which is kept in `warps`.
static struct example *decode_warp(struct decoder *decoder, const struct item *record,
                                   const char *type, struct map *warps) {
  uint64_t index = get_number(decoder, record, "index");
  bool is_new = false;
  struct example *warp = latest(decoder, make_key("%s %p %" PRIu64, type, (void *)warps, index),
                                sizeof *warp, &is_new);
  if (is_new)
    map_put(decoder->arena, warps, arena_printf(decoder->arena, "%" PRIu64, index), warp);
  warp->mask = (uint32_t)number_below(decoder, member_of(record, "mask"), "mask", 1ULL << 32);
  return warp;
}

static void decode_example(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  struct example *example = decode_warp(decoder, record, "example", &kernel->examples);
  get_numbers(decoder, record, "addresses", example->address, WARP_LANES);
  example->buffer = decode_buffer(decoder, record);
}

static void decode_split(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  struct example *split = decode_warp(decoder, record, "split", &kernel->splits);
  uint64_t sides[WARP_LANES] = {0};
  get_numbers(decoder, record, "sides", sides, WARP_LANES);
  for (int lane = 0; lane < WARP_LANES; lane++) {
    if (sides[lane] >= MOST_WAYS)
      mark_bad(decoder, "sides");
    split->way[lane] = (uint8_t)sides[lane];
  }
}

static void decode_argument(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  const char *key = decode_argument_key(decoder, record);
  if (!kernel || !key)
    return;
  bool is_new = false;
  struct buffer *buffer = latest(decoder, make_key("argument %" PRIu64 " %s", kernel->id, key),
                                 sizeof *buffer, &is_new);
  if (is_new)
    map_put(decoder->arena, &kernel->arguments, key, buffer);
  *buffer = decode_buffer(decoder, record);
}

static void decode_counts(struct decoder *decoder, const struct item *record,
                          const struct code *code, struct group *group) {
  group->counted_warps = get_number(decoder, record, "counted_warps");
  if (!code || !group->counted_warps || group->counted > group->launches ||
      array_length(member_of(record, "values")) != code->value_count) {
    mark_bad(decoder, "values");
    return;
  }
  if (!group->values)
    group->values = ARENA_NEW(decoder->arena, uint64_t, code->value_count);
  get_numbers(decoder, record, "values", group->values, code->value_count);
  group->sampled = optional_number(decoder, record, "sampled");
  if (!group->sampled)
    return;
  if (group->sampled > group->launches)
    mark_bad(decoder, "sampled");
  if (!group->margins)
    group->margins = ARENA_NEW(decoder->arena, uint64_t, code->value_count);
  get_numbers(decoder, record, "margins", group->margins, code->value_count);
  group->is_replayed = optional_flag(record, "replayed");
}

static void decode_launches(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  uint64_t grid_log2 = get_number(decoder, record, "grid_log2");
  uint64_t block_threads = get_number(decoder, record, "block_threads");
  struct key key =
      make_key("launches %" PRIu64 " %" PRIu64 " %" PRIu64, kernel->id, grid_log2, block_threads);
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
                          .has_local_bytes = member_of(record, "local_bytes"),
                          .local_bytes = optional_number(decoder, record, "local_bytes"),
                          .given_bytes = optional_number(decoder, record, "given_bytes"),
                          .counted = optional_number(decoder, record, "counted"),
                          .values = group->values,
                          .margins = group->margins};
  if (group->counted)
    decode_counts(decoder, record, kernel->code, group);
}

static void decode_skipped(struct decoder *decoder, const struct item *record) {
  struct profile_kernel *kernel = get_kernel(decoder, record);
  if (!kernel)
    return;
  const char *reason = get_name(decoder, record, "reason");
  struct key key = make_key("skipped %" PRIu64 " %p", kernel->id, (const void *)reason);
  bool is_new = false;
  struct skip *skip = latest(decoder, key, sizeof *skip, &is_new);
  if (is_new)
    *APPEND(decoder->arena, kernel->skips) = skip;
  *skip = (struct skip){reason, get_number(decoder, record, "launches")};
}

static void decode_times(struct decoder *decoder, const struct item *record) {
  bool is_new = false;
  struct timing *timing = latest_by_id(decoder, record, "times", sizeof *timing, &is_new);
  if (is_new)
    *APPEND(decoder->arena, decoder->profile->timings) = timing;
  *timing = (struct timing){.symbol = is_new ? get_name(decoder, record, "symbol") : timing->symbol,
                            .kernel = optional_kernel(decoder, record),
                            .grid_log2 = get_number(decoder, record, "grid_log2"),
                            .block_threads = get_number(decoder, record, "block_threads"),
                            .launches = get_number(decoder, record, "launches"),
                            .warps = get_number(decoder, record, "warps"),
                            .registers = optional_number(decoder, record, "registers"),
                            .untouched = get_number(decoder, record, "untouched"),
                            .untouched_ns = get_number(decoder, record, "untouched_ns"),
                            .probed = get_number(decoder, record, "probed"),
                            .probed_ns = get_number(decoder, record, "probed_ns"),
                            .range = decode_time_range(decoder, record),
                            .setup = decode_setup(decoder, record)};
}

void decode_place(struct decoder *decoder, const struct item *record, struct calls *calls) {
  struct file file = {.name = optional_path(decoder, record, "file"),
                      .is_users = true,
                      .path = optional_path(decoder, record, "path")};
  calls->file = file.name ? catalog_file(decoder->catalog, file) : NULL;
  const struct item *line = member_of(record, "line");
  calls->line = line ? line_number(decoder, line, "line") : 0;
  const struct source *text = optional_source(decoder, record);
  calls->text = text && text->lines.count ? text->lines.items[0] : NULL;
}

static void describe_calls(struct decoder *decoder, const struct item *record,
                           struct calls *calls) {
  decode_place(decoder, record, calls);
  calls->detail = calls->kind == CALL_ALLOCATION ? get_name(decoder, record, "memory")
                                                 : optional_name(decoder, record, "direction");
  calls->kernel = optional_kernel(decoder, record);
}

static void decode_calls(struct decoder *decoder, const struct item *record) {
  static const char *const kinds[CALL_KINDS] = {"launch",     "failed-launch", "graph-launch",
                                                "allocation", "free",          "copy"};
  enum call_kind kind = (enum call_kind)get_choice(decoder, record, "kind", kinds, CALL_KINDS);
  if (kind == CALL_KINDS)
    return;
  bool is_new = false;
  struct calls *calls = latest_by_id(decoder, record, "calls", sizeof *calls, &is_new);
  if (is_new) {
    *APPEND(decoder->arena, decoder->profile->calls) = calls;
    calls->kind = kind;
    describe_calls(decoder, record, calls);
  }
  calls->count = get_number(decoder, record, "count");
  calls->bytes = optional_number(decoder, record, "bytes");
  calls->live_count = optional_number(decoder, record, "live_count");
  calls->live_bytes = optional_number(decoder, record, "live_bytes");
}

static void decode_incident(struct decoder *decoder, const struct item *record) {
  bool is_new = false;
  struct incident *incident = latest_by_id(decoder, record, "incident", sizeof *incident, &is_new);
  if (is_new) {
    *APPEND(decoder->arena, decoder->profile->incidents) = incident;
    *incident =
        (struct incident){.kind = get_name(decoder, record, "kind"),
                          .symbol = optional_name(decoder, record, "symbol"),
                          .file = optional_path(decoder, record, "file"),
                          .what = arena_string(decoder->arena, get_text(decoder, record, "what")),
                          .who = optional_string(decoder, record, "who")};
  }
  incident->buffer = decode_buffer(decoder, record);
  incident->is_approximate = optional_flag(record, "approximate");
  incident->lanes = optional_number(decoder, record, "lanes");
  if (incident->file)
    incident->line = line_number(decoder, member_of(record, "line"), "line");
  decoder->profile->is_simulated = true;
}

void decode_record(struct decoder *decoder, const struct item *record) {
  static const struct {
    const char *type;
    void (*decode)(struct decoder *, const struct item *);
  } decoders[] = {
      {"device", decode_device},     {"warning", decode_warning},  {"source", decode_source},
      {"kernel", decode_kernel},     {"code", decode_kernel_code}, {"example", decode_example},
      {"launches", decode_launches}, {"skipped", decode_skipped},  {"times", decode_times},
      {"calls", decode_calls},       {"memory", decode_memory},    {"end", decode_end},
      {"incident", decode_incident}, {"metrics", decode_metrics},  {"function", decode_function},
      {"samples", decode_samples},   {"sass", decode_sass},        {"missed", decode_missed},
      {"argument", decode_argument}, {"split", decode_split},
  };
  const char *type = string_of(member_of(record, "type"));
  if (!type) {
    mark_bad(decoder, "type");
    return;
  }
  for (size_t i = 0; i < sizeof decoders / sizeof *decoders; i++) {
    if (!strcmp(type, decoders[i].type)) {
      decoders[i].decode(decoder, record);
      return;
    }
  }
  if (!decode_lifetime_record(decoder, type, record))
    decode_timeline_record(decoder, type, record);
}
