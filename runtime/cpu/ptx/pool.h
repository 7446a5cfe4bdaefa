// Memory that is freed all at once, and the way out of reading and decoding when either must fail.
#ifndef WARPTALLY_CPU_PTX_POOL_H
#define WARPTALLY_CPU_PTX_POOL_H

#include "support/chunks.h"
#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

// All that the failing code holds is in pools, so it can jump straight back to who owns them.
struct failure {
  jmp_buf escape;
  char *problem; // PROBLEM_BYTES long.
};

__attribute__((format(printf, 2, 3))) _Noreturn void fail(struct failure *failure,
                                                          const char *format, ...);

struct pool {
  struct failure *failure; // Taken when memory runs out.
  struct chunks chunks;
};

// Zeroed, and aligned for any type.
void *pool_array(struct pool *pool, size_t count, size_t size);
#define POOL_NEW(pool, type, count) ((type *)pool_array(pool, count, sizeof(type)))
char *pool_string(struct pool *pool, const char *text, size_t length);
void pool_release(struct pool *pool);

// A list that grows in a pool. PUSH gives the new, zeroed item, and may move the others.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    uint32_t count;                                                                                \
    uint32_t capacity;                                                                             \
  }
#define PUSH(pool, list)                                                                           \
  ((list).items = (__typeof__((list).items))pool_make_room(pool, (void *)(list).items,             \
                                                           (list).count, &(list).capacity,         \
                                                           sizeof(__typeof__(*(list).items))),     \
   &(list).items[(list).count++])
#define EACH(item, list)                                                                           \
  for (__typeof__(*(list).items) *(item) = (list).items;                                           \
       (item) && (item) < (list).items + (list).count; (item)++)

void *pool_make_room(struct pool *pool, void *items, uint32_t count, uint32_t *capacity,
                     size_t size);

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

#endif
