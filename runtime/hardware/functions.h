// What the hardware has counted at each machine instruction, and the lines that those came from. It
// has a lock of its own.
#ifndef WARPTALLY_HARDWARE_FUNCTIONS_H
#define WARPTALLY_HARDWARE_FUNCTIONS_H

#include <stdint.h>

struct function;

// Null for a twin's code and the runtime's own, or if memory has run out.
struct function *function_find(uint32_t cubin_checksum, const char *symbol);
// `what` must last, and is told from others by its address.
void function_add(struct function *function, const char *what, uint64_t offset, uint64_t count);
// Samples, counted already, in whose cycle the scheduler issued for no warp at all.
void function_add_unissued(struct function *function, uint64_t count);
// The one lasting copy of a name; null if memory has run out.
const char *functions_lasting_name(const char *name);

// Writes what has changed, in records of this type. `period_log2` is left out if it is zero. Call
// with the session locked.
void functions_write(const char *type, uint32_t period_log2);

#endif
