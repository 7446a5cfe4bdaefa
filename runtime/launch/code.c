#include "launch/code.h"

#include "profile/writer.h"
#include "support/compare.h"
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *written_sources;

static void write_source(const struct context *context, CUmodule module, uint64_t number) {
  char id[sizeof "0123456789abcdef"];
  snprintf(id, sizeof id, "%016" PRIx64, number);
  if (tfind(id, &written_sources, compare_strings))
    return;
  size_t size = 0;
  char *text = context_read_global(context, module, WT_SOURCE_PREFIX, id, &size);
  if (!text)
    return;
  record_begin("source");
  record_string("id", id);
  record_json("text", text, size);
  record_end();
  free(text);
  char *kept = strdup(id);
  if (kept && !tsearch(kept, &written_sources, compare_strings))
    free(kept);
}

// Makes the table the kernel's own and describes its code in the profile.
static bool adopt_table(struct kernel *kernel, const struct table *table,
                        const struct context *context, CUmodule module) {
  kernel->has_example =
      calloc((size_t)table->header.examples + table_splits(table) + 1, sizeof *kernel->has_example);
  if (!kernel->has_example)
    return false;
  kernel->table = *table;
  kernel->has_table = true;
  for (uint32_t i = 0; i < table->header.sources; i++)
    write_source(context, module, table_source_id(table, i));
  record_begin("code");
  record_number("kernel", kernel->id);
  record_json("code", table_text(table), table->header.text_bytes);
  record_end();
  return true;
}

enum skip code_load(struct kernel *kernel, const struct context *context, CUmodule module) {
  size_t size = 0;
  char *bytes = context_read_global(context, module, WT_TABLE_PREFIX, kernel->entry->symbol, &size);
  if (!bytes)
    return SKIP_NO_TWIN;
  struct table table;
  enum skip problem = SKIP_OTHER_TABLE;
  if (kernel->table.bytes) {
    if (kernel->table.size == size && !memcmp(kernel->table.bytes, bytes, size))
      problem = SKIP_NONE;
  } else if (table_parse(&table, bytes, size)) {
    if (adopt_table(kernel, &table, context, module))
      return SKIP_NONE;
    problem = SKIP_NO_SLOT;
  }
  free(bytes);
  return problem;
}
