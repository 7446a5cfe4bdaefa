// The contract between the code that --early-free emits and the runtime that releases buffers.
//
// A function under proof keeps a *ticket* for each allocation in it or its callees that was proved:
// a word on its stack, zero at first. It stands for every buffer that the allocation gives during
// that call of the function. A *list* names some tickets: their number, and then each one's index.
#ifndef WARPTALLY_ABI_EARLY_H
#define WARPTALLY_ABI_EARLY_H

#include <stdint.h>

// The runtime for builds without counters. The whole one has these functions too.
#define WT_EARLY_LIBRARY "libwarptally-early.so"

enum wt_work_flag {
  WT_WORK_PER_THREAD = 1, // The null stream is the thread's own.
  WT_WORK_IF_LENT = 2,    // Its buffers have tickets only if another file has lent them.
  WT_WORK_OTHER = 4,      // It uses no such buffer, but follows work that did.
};

#ifndef __cplusplus
#pragma GCC visibility push(default)

// A function that only borrows a pointer among its arguments has a symbol for it, which names the
// loans that it makes in turn. Where there is no such symbol, the entry is null.
struct wt_loans {
  uint64_t count;
  const struct wt_loans *each[];
};

// Whether all are borrowed, down to the last function.
int wt_early_are_borrowed(const struct wt_loans *loans);
// With 1 before a call that is lent buffers with tickets, and with -1 after it.
void wt_early_lend(int change);

// Before a call that takes device memory. `bytes` is zero if their number is not known.
void wt_early_make_room(uint64_t bytes);
// After cudaMalloc. `ticket` is null without a proof, and `verdict` if none was tried.
void wt_early_allocated(int status, void *const *pointer, uint64_t bytes, uint64_t *ticket,
                        const char *verdict);

// Before work that uses buffers with tickets is given to a stream, with its wt_work_flags.
void wt_early_work(void *stream, uint32_t flags);
// Before code that may destroy or capture those streams.
void wt_early_settle(void);
// After the program has waited for the device.
void wt_early_waited(void);

// No work that is queued from now on uses these buffers.
void wt_early_hint(const uint64_t *tickets, const uint32_t *list);
// Before cudaFree, with the buffers that it may be given; `list` may be null. Returns what to give
// it instead.
void *wt_early_freeing(void *pointer, const uint64_t *tickets, const uint32_t *list);

#pragma GCC visibility pop
#endif

#endif
