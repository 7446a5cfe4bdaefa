// Times every kernel of any program by the GPU's own clock, so that two builds are measured alike.
// The driver loads it through CUDA_INJECTION64_PATH. It appends a line for each launch to the file
// that KERNEL_TIMES names: start, nanoseconds, registers, "twin" or "untouched", and the symbol.
#include "launch/collection.h"
#include "support/twin_symbol.h"
#include <cupti_activity.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 20 };

static FILE *out;

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *buffer = malloc(BUFFER_BYTES);
  *size = *buffer ? BUFFER_BYTES : 0;
  *most_records = 0;
}

static void write_launch(const CUpti_ActivityKernel10 *launch) {
  if (!launch->name || !launch->start || launch->end < launch->start)
    return; // It had not ended.
  if (!strcmp(launch->name, COLLECTOR_SYMBOL))
    return; // It is the runtime's, and no kernel of the program.
  const char *symbol = untouched_symbol(launch->name);
  fprintf(out, "%" PRIu64 " %" PRIu64 " %u %s %s\n", launch->start, launch->end - launch->start,
          launch->registersPerThread, symbol == launch->name ? "untouched" : "twin", symbol);
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t filled) {
  (void)context, (void)stream, (void)size;
  CUpti_Activity *record = NULL;
  while (filled && cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS)
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      write_launch((const CUpti_ActivityKernel10 *)record);
  free(buffer);
  fflush(out);
}

static void fetch_the_rest(void) {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): the driver looks for this name.
__attribute__((visibility("default"))) int InitializeInjection(void) {
  const char *path = getenv("KERNEL_TIMES");
  out = path ? fopen(path, "a") : NULL;
  if (!out || cuptiActivityRegisterCallbacks(give_buffer, take_buffer) ||
      cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) || atexit(fetch_the_rest)) {
    fputs("the kernel timer did not start\n", stderr);
    return 0;
  }
  return 1;
}
