// What the process's code can do on the device, by the functions that it imports. Call within a
// visit.
#ifndef WARPTALLY_EARLY_COMPANY_H
#define WARPTALLY_EARLY_COMPANY_H

#include <stdbool.h>

// Whether no code can start a thread or make a stream. The device then has no work while the legacy
// stream has none.
bool process_is_simple(void);

#endif
