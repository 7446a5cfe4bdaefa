#include "cpu/ptx/pool.h"

#include "cpu/executor.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fail(struct failure *failure, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure->problem, PROBLEM_BYTES, format, arguments);
  va_end(arguments);
  longjmp(failure->escape, 1);
}

void *pool_array(struct pool *pool, size_t count, size_t size) {
  void *array = chunks_take(&pool->chunks, count, size);
  if (!array)
    fail(pool->failure, "out of memory");
  return array;
}

char *pool_string(struct pool *pool, const char *text, size_t length) {
  return memcpy(pool_array(pool, length + 1, 1), text, length);
}

void pool_release(struct pool *pool) {
  chunks_release(&pool->chunks);
}

void *pool_make_room(struct pool *pool, void *items, uint32_t count, uint32_t *capacity,
                     size_t size) {
  if (count < *capacity) {
    memset((char *)items + count * size, 0, size);
    return items;
  }
  if (count > UINT32_MAX / 8)
    fail(pool->failure, "out of memory");
  *capacity = count ? 2 * count : 4;
  void *larger = pool_array(pool, *capacity, size);
  return count ? memcpy(larger, items, count * size) : larger;
}
