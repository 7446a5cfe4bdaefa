#include "support/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

struct arena_chunk {
  struct arena_chunk *next;
  alignas(max_align_t) char bytes[];
};

static char *add_chunk(struct arena *arena, size_t bytes) {
  struct arena_chunk *chunk = calloc(1, sizeof *chunk + bytes);
  if (!chunk)
    longjmp(*arena->out_of_memory, 1);
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  return chunk->bytes;
}

void *arena_array(struct arena *arena, size_t count, size_t size) {
  if (count > SIZE_MAX / 2 / size)
    longjmp(*arena->out_of_memory, 1);
  size_t alignment = alignof(max_align_t);
  size_t bytes = ((count ? count * size : 1) + alignment - 1) / alignment * alignment;
  if (bytes > CHUNK_BYTES / 4)
    return add_chunk(arena, bytes);
  if (bytes > arena->room) {
    arena->next = add_chunk(arena, CHUNK_BYTES);
    arena->room = CHUNK_BYTES;
  }
  arena->room -= bytes;
  return arena->next + arena->room;
}

// A list's capacity is the power of two at or above its count.
void *arena_extend(struct arena *arena, void *items, size_t count, size_t size) {
  if (count & (count - 1))
    return items;
  void *larger = arena_array(arena, count ? 2 * count : 1, size);
  return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_string(struct arena *arena, const char *text) {
  if (!text)
    return NULL;
  size_t bytes = strlen(text) + 1;
  return memcpy(arena_array(arena, bytes, 1), text, bytes);
}

char *arena_printf(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *text = arena_array(arena, (size_t)length + 1, 1);
  va_start(arguments, format);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  return text;
}

void arena_release(struct arena *arena) {
  while (arena->chunks) {
    struct arena_chunk *chunk = arena->chunks;
    arena->chunks = chunk->next;
    free(chunk);
  }
  arena->room = 0;
}
