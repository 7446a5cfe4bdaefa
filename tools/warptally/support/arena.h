// Memory that is released all at once, so that nothing needs freeing on the way.
#ifndef WARPTALLY_SUPPORT_ARENA_H
#define WARPTALLY_SUPPORT_ARENA_H

#include "support/chunks.h"
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>

struct arena {
  struct chunks chunks;
  jmp_buf *out_of_memory; // Where to go when an allocation fails; none ever returns null.
};

// An empty arena that fails as this one does, for what can be released sooner.
static inline struct arena arena_beside(const struct arena *arena) {
  return (struct arena){.out_of_memory = arena->out_of_memory};
}

// The memory is zeroed.
__attribute__((returns_nonnull)) void *arena_array(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

// Null stays null.
char *arena_string(struct arena *arena, const char *text);
__attribute__((format(printf, 2, 3), returns_nonnull)) char *arena_printf(struct arena *arena,
                                                                          const char *format, ...);
void arena_release(struct arena *arena);

// A growing array. Appending gives the new item, zeroed, and may move the earlier ones.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    __typeof__(type) *items;                                                                       \
    size_t count;                                                                                  \
  }
#define APPEND(arena, list)                                                                        \
  ((list).items = (__typeof__((list).items))arena_extend(arena, (void *)(list).items,              \
                                                         (list).count, sizeof *(list).items),      \
   &(list).items[(list).count++])
#define EACH(item, list)                                                                           \
  for (__typeof__(*(list).items) *(item) = (list).items;                                           \
       (item) && (item) < (list).items + (list).count; (item)++)
#define SORT(list, compare)                                                                        \
  ((list).count ? qsort((void *)(list).items, (list).count, sizeof *(list).items, compare)         \
                : (void)0)

// For APPEND: the same items, with room for one more.
__attribute__((returns_nonnull)) void *arena_extend(struct arena *arena, void *items, size_t count,
                                                    size_t size);

#endif
