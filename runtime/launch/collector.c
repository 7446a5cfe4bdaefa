#include "launch/collector.h"

#include "backend/simulation.h"
#include "cupti/callbacks.h"
#include "cupti/library.h"
#include "launch/collection.h"

extern const char collector_image[];

void collector_load(struct context *context) {
  if (simulator || cupti.has_other_tool || context->has_tried_collector)
    return;
  context->has_tried_collector = true;
  CUmodule module = NULL;
  CUfunction function = NULL;
  if (device_attribute(context->device,
                       CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) &&
      !driver.cuModuleLoadData(&module, collector_image) &&
      !driver.cuModuleGetFunction(&function, module, COLLECTOR_SYMBOL))
    context->collector = function;
}

// Enough for all loads to be under way at once, or nearly.
static uint32_t blocks_for(const struct table *table) {
  size_t words = table_slot_bytes(table) / sizeof(uint64_t);
  size_t blocks = words / COLLECTOR_THREADS / COLLECTOR_LOADS;
  if (blocks > MOST_COLLECTOR_BLOCKS)
    return MOST_COLLECTOR_BLOCKS;
  return blocks ? (uint32_t)blocks : 1;
}

uint32_t collector_launch(const struct context *context, const struct table *table,
                          CUdeviceptr slot, void *host, CUstream stream) {
  if (!context->collector)
    return 0;
  const struct wt_table_header *header = &table->header;
  uint32_t blocks = blocks_for(table);
  uint32_t shards = 1; // In a row, so that most threads have a column.
  while (header->shards % (2 * shards) == 0 &&
         2ULL * shards * header->shard_words <= (uint64_t)blocks * COLLECTOR_THREADS)
    shards *= 2;
  struct collection job = {
      .slot = slot,
      .host = (uintptr_t)host,
      .example_words = (uint32_t)(wt_slot_counters_offset(header->examples) / sizeof(uint64_t)),
      .width = shards * header->shard_words,
      .rows = header->shards / shards,
      .shard_words = header->shard_words,
      .counters = header->counters};
  const CUlaunchConfig config = {.gridDimX = blocks,
                                 .gridDimY = 1,
                                 .gridDimZ = 1,
                                 .blockDimX = COLLECTOR_THREADS,
                                 .blockDimY = 1,
                                 .blockDimZ = 1,
                                 .hStream = stream};
  callbacks_hold_tags(true);
  CUresult error = driver.cuLaunchKernelEx(&config, context->collector, (void *[]){&job}, NULL);
  callbacks_hold_tags(false);
  return error ? 0 : shards;
}
