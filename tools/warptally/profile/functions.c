// Functions of machine code: their line tables, and what was sampled or counted at each offset.
#include "profile/hardware.h"

#include "profile/decoder.h"
#include <inttypes.h>

static uint32_t get_offset(struct decoder *decoder, const struct item *value, const char *field) {
  return (uint32_t)number_below(decoder, value, field, 1ULL << 32);
}

static void decode_row(struct decoder *decoder, const struct item *array,
                       struct function *function) {
  struct table_row *row = &function->rows.items[function->rows.count++];
  row->offset = get_offset(decoder, element_of(array, 0), "rows");
  if (array_length(array) % 2 == 0 || (function->rows.count > 1 && row->offset < row[-1].offset))
    mark_bad(decoder, "rows");
  row->chain.items = ARENA_NEW(decoder->catalog->arena, struct frame, array_length(array) / 2);
  for (size_t i = 1; i < array_length(array) && !decoder->fault; i += 2) {
    size_t file = number_below(decoder, element_of(array, i), "rows", function->files.count);
    uint32_t line = line_number(decoder, element_of(array, i + 1), "rows");
    if (line && !decoder->fault)
      row->chain.items[row->chain.count++] =
          (struct frame){&function->files.items[file], line, 0, 0};
  }
}

static int compare_routines(const void *a, const void *b) {
  uint32_t left = ((const struct routine *)a)->offset;
  uint32_t right = ((const struct routine *)b)->offset;
  return (left > right) - (left < right);
}

static void decode_routines(struct decoder *decoder, const struct item *routines,
                            struct function *function) {
  for (size_t i = 0; i < array_length(routines) && !decoder->fault; i++) {
    const struct item *each = element_of(routines, i);
    const char *name = string_of(element_of(each, 2));
    if (!name)
      mark_bad(decoder, "routines");
    *APPEND(decoder->catalog->arena, function->routines) =
        (struct routine){get_offset(decoder, element_of(each, 0), "routines"),
                         get_offset(decoder, element_of(each, 1), "routines"),
                         catalog_string(decoder->catalog, name)};
  }
  SORT(function->routines, compare_routines);
}

static const struct function *decode_table(struct decoder *decoder, const struct item *record) {
  struct catalog *catalog = decoder->catalog;
  const char *symbol = get_name(decoder, record, "symbol");
  const struct item *files = get_array(decoder, record, "files");
  const struct item *rows = get_array(decoder, record, "rows");
  if (decoder->fault)
    return NULL;
  uint64_t hash = hash_sources(decoder, hash_item(hash_item(0, rows), files), files);
  struct key key = make_key("%p %" PRIx64, (const void *)symbol, hash);
  struct function *function = map_get(&catalog->functions, key.text);
  if (function)
    return function;
  function = ARENA_NEW(catalog->arena, struct function, 1);
  function->symbol = symbol;
  for (size_t i = 0; i < array_length(files) && !decoder->fault; i++)
    *APPEND(catalog->arena, function->files) = decode_file(decoder, element_of(files, i));
  function->rows.items = ARENA_NEW(catalog->arena, struct table_row, array_length(rows));
  for (size_t i = 0; i < array_length(rows) && !decoder->fault; i++)
    decode_row(decoder, element_of(rows, i), function);
  decode_routines(decoder, member_of(record, "routines"), function);
  if (!decoder->fault)
    map_put(catalog->arena, &catalog->functions, arena_string(catalog->arena, key.text), function);
  return function;
}

static struct key key_of_function(struct decoder *decoder, const struct item *record) {
  return make_key("function %" PRIu64, get_number(decoder, record, "id"));
}

void decode_function(struct decoder *decoder, const struct item *record) {
  bool is_new = false;
  struct profile_function *recorded =
      latest(decoder, key_of_function(decoder, record), sizeof *recorded, &is_new);
  if (!is_new)
    return;
  *APPEND(decoder->arena, decoder->profile->functions) = recorded;
  recorded->function = decode_table(decoder, record);
}

// It is written over by each later record, and its room grows by doubling.
static void decode_series(struct decoder *decoder, const struct item *array, series_list *list) {
  const char *name = get_key(decoder, array);
  bool is_new = false;
  struct series *series = latest(
      decoder, make_key("series %p %p", (void *)list, (const void *)name), sizeof *series, &is_new);
  if (is_new)
    *APPEND(decoder->arena, *list) = series;
  series->name = name;
  check_limit(decoder, list->count, MOST_SERIES, "kinds of count in a function");
  if (!is_kind(array, ITEM_ARRAY) || array_length(array) % 2)
    mark_bad(decoder, "counts");
  series->counts.count = array_length(array) / 2;
  if (series->counts.count > series->capacity) {
    series->capacity += series->counts.count;
    series->counts.items = ARENA_NEW(decoder->arena, struct count_at, series->capacity);
  }
  for (size_t i = 0; i < series->counts.count; i++)
    series->counts.items[i] = (struct count_at){
        get_offset(decoder, element_of(array, 2 * i), "counts"),
        number_below(decoder, element_of(array, 2 * i + 1), "counts", UINT64_MAX)};
}

static void decode_counts(struct decoder *decoder, const struct item *record, bool is_sass) {
  struct profile_function *recorded =
      map_get(&decoder->known, key_of_function(decoder, record).text);
  if (!recorded) {
    mark_bad(decoder, "id");
    return;
  }
  const struct item *period = is_sass ? NULL : member_of(record, "period_log2");
  if (period)
    recorded->period_log2 = (uint32_t)number_below(decoder, period, "period_log2", 64);
  if (!is_sass)
    recorded->unissued = optional_number(decoder, record, "unissued");
  series_list *list = is_sass ? &recorded->sass : &recorded->samples;
  EACH(series, *list)
    (*series)->counts.count = 0;
  const struct item *counts = get_object(decoder, record, "counts");
  for (size_t i = 0; i < member_count(counts) && !decoder->fault; i++)
    decode_series(decoder, &counts->items[i], list);
}

void decode_samples(struct decoder *decoder, const struct item *record) {
  decode_counts(decoder, record, false);
}

void decode_sass(struct decoder *decoder, const struct item *record) {
  decode_counts(decoder, record, true);
}
