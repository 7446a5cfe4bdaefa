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

size_t table_slot_bytes(const struct table *table);
// Adds `weight` times what a launch counted to `values`. The slot's counters are used up.
void table_add_slot(const struct table *table, void *slot, uint64_t weight, uint64_t *values);

#endif
