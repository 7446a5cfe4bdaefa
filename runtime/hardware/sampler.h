// Continuous PC sampling: where the warps of each context are, and what they wait for. It has a
// lock of its own.
#ifndef WARPTALLY_HARDWARE_SAMPLER_H
#define WARPTALLY_HARDWARE_SAMPLER_H

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

// Does nothing, and returns false, for a context that has been tried before. One that is not in use
// can have no other thread's work.
bool sampler_start(CUcontext context, uint32_t period_log2, bool is_in_use);
bool sampler_has_tried(uint64_t context_id);
bool sampler_has_started(void); // In any context, ever.
// Takes the samples that CUPTI has decoded so far.
void sampler_fetch(void);
// Waits for the work in all sampled contexts. It changes the calling thread's context.
void sampler_await_work(void);
// Takes all the rest of one context or, with null, of all, which changes the calling thread's
// context. No other thread may give them work meanwhile.
void sampler_stop(CUcontext context);

#endif
