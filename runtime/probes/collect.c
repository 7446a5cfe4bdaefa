// The kernel of launch/collector.h. It has no shared memory, to fit beside others.
#include "abi/abi.h"
#include "launch/collection.h"
#include <gpuintrin.h>
#include <stdbool.h>

typedef __gpu_global uint64_t word;

static uint64_t take_column(word *top, uint32_t width, uint32_t rows, bool is_counter) {
  uint64_t sum = 0;
  for (uint32_t first = 0; first < rows; first += COLLECTOR_LOADS) {
    uint64_t loaded[COLLECTOR_LOADS];
#pragma unroll
    for (uint32_t i = 0; i < COLLECTOR_LOADS; i++)
      loaded[i] = first + i < rows ? top[(uint64_t)(first + i) * width] : 0;
#pragma unroll
    for (uint32_t i = 0; i < COLLECTOR_LOADS; i++) {
      sum = wt_fold(sum, loaded[i], is_counter);
      if (loaded[i])
        top[(uint64_t)(first + i) * width] = 0;
    }
  }
  return sum;
}

static void take_rows(word *to, word *from, uint32_t width, uint32_t rows,
                      const struct collection *job) {
  uint32_t thread = __gpu_block_id_x() * COLLECTOR_THREADS + __gpu_thread_id_x();
  for (uint32_t column = thread; column < width; column += __gpu_num_blocks_x() * COLLECTOR_THREADS)
    to[column] = take_column(from + column, width, rows, column % job->shard_words < job->counters);
}

__gpu_kernel void collect(struct collection job) __asm__(COLLECTOR_SYMBOL);

__gpu_kernel void collect(struct collection job) {
  // NOLINTBEGIN(performance-no-int-to-ptr)
  word *slot = (word *)job.slot;
  word *host = (word *)job.host;
  // NOLINTEND(performance-no-int-to-ptr)
  take_rows(host + job.example_words, slot + job.example_words, job.width, job.rows, &job);
  take_rows(host, slot, job.example_words, 1, &job);
  __gpu_sync_threads();
  if (__gpu_thread_id_x())
    return;
  __nvvm_membar_sys();
  volatile __gpu_global uint8_t *mark =
      (__gpu_global uint8_t *)(host + job.example_words + (uint64_t)job.width * job.rows);
  for (uint32_t byte = __gpu_block_id_x(); byte < sizeof(word); byte += __gpu_num_blocks_x())
    mark[byte] = 0;
}
