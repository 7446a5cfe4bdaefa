#include "cpu/ptx/pool.h"

#include "cpu/executor.h"
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 << 10 };

struct pool_chunk {
  struct pool_chunk *next;
  alignas(max_align_t) char bytes[];
};

void fail(struct failure *failure, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure->problem, PROBLEM_BYTES, format, arguments);
  va_end(arguments);
  longjmp(failure->escape, 1);
}

static char *add_chunk(struct pool *pool, size_t bytes) {
  struct pool_chunk *chunk = calloc(1, sizeof *chunk + bytes);
  if (!chunk)
    fail(pool->failure, "out of memory");
  chunk->next = pool->chunks;
  pool->chunks = chunk;
  return chunk->bytes;
}

void *pool_array(struct pool *pool, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    fail(pool->failure, "out of memory");
  bytes = align_up(bytes ? bytes : 1, alignof(max_align_t));
#ifdef POOL_SEPARATE_BLOCKS // So that a sanitizer sees each one's bounds.
  return add_chunk(pool, count * size);
#endif
  if (bytes > CHUNK_BYTES / 4)
    return add_chunk(pool, bytes);
  if (bytes > pool->room) {
    pool->next = add_chunk(pool, CHUNK_BYTES);
    pool->room = CHUNK_BYTES;
  }
  pool->room -= bytes;
  return pool->next + pool->room;
}

char *pool_string(struct pool *pool, const char *text, size_t length) {
  return memcpy(pool_array(pool, length + 1, 1), text, length);
}

void pool_release(struct pool *pool) {
  while (pool->chunks) {
    struct pool_chunk *chunk = pool->chunks;
    pool->chunks = chunk->next;
    free(chunk);
  }
  pool->room = 0;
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
