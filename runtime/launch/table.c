#include "launch/table.h"

#include <string.h>

static size_t sources_offset(const struct wt_table_header *header) {
  return sizeof *header + header->terms * sizeof(struct wt_term);
}

static size_t sizes_offset(const struct wt_table_header *header) {
  return sources_offset(header) + header->sources * sizeof(uint64_t);
}

static size_t text_offset(const struct wt_table_header *header) {
  size_t sizes = header->flags & WT_TABLE_HAS_SIZES ? header->parameters : 0;
  return sizes_offset(header) + sizes * sizeof(uint32_t);
}

static struct wt_term term_at(const struct table *table, uint32_t index) {
  struct wt_term term;
  memcpy(&term, table->bytes + sizeof table->header + index * sizeof term, sizeof term);
  return term;
}

bool table_parse(struct table *table, const char *bytes, size_t size) {
  const struct wt_table_header *header = &table->header;
  if (size < sizeof *header)
    return false;
  *table = (struct table){.bytes = bytes, .size = size};
  memcpy(&table->header, bytes, sizeof *header);
  if (header->magic != WT_TABLE_MAGIC || header->version != WT_ABI_VERSION || !header->shards ||
      header->shards > UINT16_MAX || header->counters > header->shard_words ||
      text_offset(header) + header->text_bytes != size)
    return false;
  for (uint32_t i = 0; i < header->terms; i++) {
    struct wt_term term = term_at(table, i);
    if (term.value >= header->values || term.counter >= header->counters)
      return false;
  }
  return true;
}

uint64_t table_source_id(const struct table *table, uint32_t index) {
  uint64_t id = 0;
  memcpy(&id, table->bytes + sources_offset(&table->header) + index * sizeof id, sizeof id);
  return id;
}

const char *table_text(const struct table *table) {
  return table->bytes + text_offset(&table->header);
}

uint32_t table_parameter_bytes(const struct table *table, uint32_t index) {
  uint32_t bytes = 0;
  memcpy(&bytes, table->bytes + sizes_offset(&table->header) + index * sizeof bytes, sizeof bytes);
  return bytes;
}

size_t table_slot_bytes(const struct table *table) {
  const struct wt_table_header *header = &table->header;
  return wt_slot_counters_offset(header->examples) +
         (size_t)header->shards * header->shard_words * sizeof(uint64_t);
}

static uint64_t *counters_in(const struct table *table, void *slot) {
  return (uint64_t *)((char *)slot + wt_slot_counters_offset(table->header.examples));
}

void table_fold_shards(const struct table *table, void *slot, uint32_t shards) {
  const struct wt_table_header *header = &table->header;
  uint64_t *counters = counters_in(table, slot);
  for (size_t shard = 1; shard < shards; shard++)
    for (size_t i = 0; i < header->shard_words; i++)
      counters[i] =
          wt_fold(counters[i], counters[shard * header->shard_words + i], i < header->counters);
}

uint32_t table_splits(const struct table *table) {
  return table->header.shard_words - table->header.counters;
}

uint64_t table_read_split(const struct table *table, void *slot, uint32_t number) {
  return counters_in(table, slot)[table->header.counters + number];
}

bool table_read_slot(const struct table *table, void *slot, uint64_t *values) {
  const struct wt_table_header *header = &table->header;
  const uint64_t *counters = counters_in(table, slot);
  memset(values, 0, header->values * sizeof *values);
  // Negative factors wrap around, and the whole sum comes out right.
  for (uint32_t i = 0; i < header->terms; i++) {
    struct wt_term term = term_at(table, i);
    values[term.value] += counters[term.counter] * (uint64_t)(int64_t)term.factor;
  }
  uint64_t bits = 0;
  for (uint32_t i = 0; i < header->values; i++)
    bits |= values[i];
  return bits <= INT64_MAX;
}
