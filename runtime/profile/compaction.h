// Keeps a long run's profile small.
#ifndef WARPTALLY_PROFILE_COMPACTION_H
#define WARPTALLY_PROFILE_COMPACTION_H

#include <stddef.h>

// Drops, from whole lines as the runtime writes them, each record that a later one replaces.
// Returns the length that is left.
size_t compact_records(char *text, size_t length);

#endif
