// What early frees tell the profile. Call with the session locked, and only while profiling is on.
// An address at which no live allocation starts is passed over, and so is an id of 0.
#ifndef WARPTALLY_MEMORY_EARLY_FREES_H
#define WARPTALLY_MEMORY_EARLY_FREES_H

#include <stdbool.h>
#include <stdint.h>

// The compiler's remark on a buffer that has just been allocated. The text is copied.
void allocations_set_verdict(uint64_t address, bool is_proved, const char *text);

// The buffer was declared dead, by the compiler or by hand. It is not released yet.
void allocations_hint(uint64_t address);

// Its memory is about to be given back, and the address may be reused. Returns its id, or 0.
uint64_t allocations_release_early(uint64_t address);

// This thread's next hooked free is the program's own of that released buffer, whatever address it
// is given.
void allocations_expect_free(uint64_t id);

// The hint that released it stands in for its free, so none will come and it is no leak.
void allocations_disown(uint64_t id);

#endif
