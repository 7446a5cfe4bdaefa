// Keeps the start of sampling apart from captures of streams, which it would invalidate.
#ifndef WARPTALLY_HARDWARE_CAPTURES_H
#define WARPTALLY_HARDWARE_CAPTURES_H

#include <stdbool.h>

// Call before the program begins a capture. It waits for a start that another thread is making.
void captures_add(void);
// Call once that has ended, or has failed to begin.
void captures_remove(void);

// Whether the hooks have seen one begin, in any thread, and not end.
bool captures_are_under_way(void);

// False if a capture is known to be under way. Otherwise none begins until captures_admit.
bool captures_hold_off(void);
void captures_admit(void);

#endif
