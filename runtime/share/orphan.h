// How a process takes its turn once the queue is gone.
#ifndef WARPTALLY_SHARE_ORPHAN_H
#define WARPTALLY_SHARE_ORPHAN_H

#include <stdbool.h>
#include <stdint.h>

// Waits until the job can have its whole claim, by the holdings that the queue has left beside its
// socket. Without them it returns at once.
void orphan_await_turn(const char *socket_path, uint64_t job);

// After the driver had no memory: waits a little, and gives false once it has done so for too long.
// `since_ns` starts as zero.
bool orphan_await_memory(uint64_t *since_ns);

#endif
