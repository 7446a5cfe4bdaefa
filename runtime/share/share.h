// A process's share of the GPU's memory, under `warptally queue`. Outside a queue, and once that is
// gone, everything is granted. Any thread may call these, and errno is kept.
#ifndef WARPTALLY_SHARE_SHARE_H
#define WARPTALLY_SHARE_SHARE_H

#include <stdbool.h>
#include <stdint.h>

// Whether the process was started under a queue.
bool share_is_wanted(void);
// What the queue has measured of a context.
uint64_t share_context_bytes(void);

// Waits until the process may allocate that much. False if it never can.
bool share_take(uint64_t bytes);
// The driver had no memory for what was taken. Waits until it is worth another try, which takes the
// same bytes; or returns them and gives false. `since_ns` starts as zero.
bool share_retake(uint64_t bytes, uint64_t *since_ns);
// Of the bytes that were taken, `kept` now serve an allocation of `asked`.
void share_settle(uint64_t taken, uint64_t kept, uint64_t asked);

// Call once the memory is really free.
static inline void share_return(uint64_t bytes) {
  share_settle(bytes, 0, 0);
}

#endif
