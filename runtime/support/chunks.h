// Memory that is handed out in pieces and freed all at once.
#ifndef WARPTALLY_SUPPORT_CHUNKS_H
#define WARPTALLY_SUPPORT_CHUNKS_H

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct chunk {
  struct chunk *next;
  alignas(max_align_t) char bytes[];
};

struct chunks {
  struct chunk *list;
  char *spare;
  size_t room;
};

static inline char *chunks_add(struct chunks *chunks, size_t bytes) {
  struct chunk *chunk = calloc(1, sizeof *chunk + bytes);
  if (!chunk)
    return NULL;
  chunk->next = chunks->list;
  chunks->list = chunk;
  return chunk->bytes;
}

// An array that is zeroed, and aligned for any type. Null if memory has run out.
static inline void *chunks_take(struct chunks *chunks, size_t count, size_t size) {
  enum { CHUNK_BYTES = 16 << 10, ALIGNMENT = alignof(max_align_t) };
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    return NULL;
#ifdef SEPARATE_PIECES // So that a sanitizer sees each one's bounds.
  return chunks_add(chunks, bytes);
#endif
  bytes = ((bytes ? bytes : 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (bytes > CHUNK_BYTES / 4)
    return chunks_add(chunks, bytes);
  if (bytes > chunks->room) {
    char *fresh = chunks_add(chunks, CHUNK_BYTES);
    if (!fresh)
      return NULL;
    chunks->spare = fresh;
    chunks->room = CHUNK_BYTES;
  }
  chunks->room -= bytes;
  return chunks->spare + chunks->room;
}

static inline void chunks_release(struct chunks *chunks) {
  while (chunks->list) {
    struct chunk *chunk = chunks->list;
    chunks->list = chunk->next;
    free(chunk);
  }
  chunks->room = 0;
}

#endif
