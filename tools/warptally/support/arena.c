#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *arena_array(struct arena *arena, size_t count, size_t size) {
  void *array = chunks_take(&arena->chunks, count, size);
  if (!array)
    longjmp(*arena->out_of_memory, 1);
  return array;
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
  chunks_release(&arena->chunks);
}
