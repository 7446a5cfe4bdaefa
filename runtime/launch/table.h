// A kernel's table, as the pass wrote it: how to get a profile's values out of a slot.
#ifndef WARPTALLY_LAUNCH_TABLE_H
#define WARPTALLY_LAUNCH_TABLE_H

#include "abi/abi.h"
#include <stdbool.h>
#include <stddef.h>

struct table {
  struct wt_table_header header;
  const char *bytes;
  size_t size;
};

// Checks every size and index. On success the table refers to `bytes`.
bool table_parse(struct table *table, const char *bytes, size_t size);

uint64_t table_source_id(const struct table *table, uint32_t index);
// header.text_bytes of JSON, with no terminator.
const char *table_text(const struct table *table);
// Only for a table with WT_TABLE_HAS_SIZES.
uint32_t table_parameter_bytes(const struct table *table, uint32_t index);

size_t table_slot_bytes(const struct table *table);
// Adds up the slot's first `shards` in the very first.
void table_fold_shards(const struct table *table, void *slot, uint32_t shards);
// How many splits a shard has room for, and one of those of the slot's first shard.
uint32_t table_splits(const struct table *table);
uint64_t table_read_split(const struct table *table, void *slot, uint32_t number);
// Sets `values` to what the slot's first shard has counted. Fails if one is negative: values are
// differences of counters, which add up only if lanes were together where the pass expects it.
bool table_read_slot(const struct table *table, void *slot, uint64_t *values);

#endif
