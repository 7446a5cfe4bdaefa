// What the process holds of the GPU's memory. Call with the lock, but never hold that across a call
// that waits.
#ifndef WARPTALLY_SHARE_DRIVER_BLOCKS_H
#define WARPTALLY_SHARE_DRIVER_BLOCKS_H

#include "share/driver/entries.h"
#include <sys/queue.h>

// The driver maps device memory in pages of this size.
#define PAGE_BYTES (2ULL << 20)

enum block_kind {
  BLOCK_CONTEXT,
  BLOCK_BUFFER,
  BLOCK_PAGE,    // The first or last of a buffer, which others may lie in too.
  BLOCK_LEAVING, // A buffer that a stream is yet to free. It can't be found by its address.
  BLOCK_ARRAY,
  BLOCK_POOL,
  BLOCK_HANDLE,  // From cuMemCreate.
  BLOCK_MAPPING, // Of a handle.
  BLOCK_KINDS,
};

struct block {
  enum block_kind kind;
  uint64_t key;  // Its address or handle.
  uint64_t span; // Of addresses from there.
  uint64_t bytes;
  uint64_t users;
  struct block *parts[2]; // Those that it is a user of.
  CUcontext context;      // Which it ends with; null if it outlasts all.
  CUstream stream;        // Of one that is leaving.
  uint64_t freed_at;      // Likewise, by the clock of pools.c.
  LIST_ENTRY(block) link;
};

void blocks_lock(void);
void blocks_unlock(void);

static inline uint64_t in_pages(uint64_t bytes) {
  return bytes > UINT64_MAX - PAGE_BYTES ? bytes : (bytes + PAGE_BYTES - 1) & ~(PAGE_BYTES - 1);
}

// One that overlaps the range, or null.
struct block *block_within(enum block_kind kind, uint64_t start, uint64_t span);
static inline struct block *block_at(enum block_kind kind, uint64_t key) {
  return block_within(kind, key, 0);
}
struct block *first_block(enum block_kind kind);
// Takes it out of sight, so that its key can be given out again before it is dropped or put back.
struct block *block_hide(enum block_kind kind, uint64_t key);
void block_show(struct block *block);

// Adds a user to the block of that kind and key, which is made from the model if there is none. Its
// bytes are then added to `added`. Null if the host has no memory.
struct block *block_use(struct block model, uint64_t *added);
// These return the bytes that have become free. The first takes one user away, and may be given
// null.
uint64_t block_drop(struct block *block);
uint64_t blocks_drop_context(CUcontext context);

// These take the lock themselves.

// Notes what was allocated in the thread's context, and settles the `taken` bytes.
void keep_buffer(uint64_t address, uint64_t bytes, uint64_t taken);
void keep_block(struct block model, uint64_t taken, uint64_t asked);
// Before a call that frees it. The second ends what the first began, and passes on the result.
struct block *begin_free(enum block_kind kind, uint64_t key);
CUresult end_free(struct block *block, CUresult result);

CUcontext current_context(void);

#endif
