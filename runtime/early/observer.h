// What a profile learns of early frees. The runtime without counters has none, and does nothing.
#ifndef WARPTALLY_EARLY_OBSERVER_H
#define WARPTALLY_EARLY_OBSERVER_H

#include <stdbool.h>
#include <stdint.h>

void observe_verdict(uint64_t address, bool is_proved, const char *text);
void observe_hint(uint64_t address);
// Returns the buffer's id in the profile, for the next two.
uint64_t observe_release(uint64_t address);
void observe_own_free(uint64_t id);
void observe_no_free(uint64_t id);

// The driver calls between these two are not the program's. Pass on what the first returns.
uint64_t observe_own_calls(void);
void observe_own_calls_end(uint64_t start);

#endif
