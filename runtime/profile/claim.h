// Finds this process a file that is no other's. docs/processes.md gives the names.
#ifndef WARPTALLY_PROFILE_CLAIM_H
#define WARPTALLY_PROFILE_CLAIM_H

#include "support/descriptor.h"
#include <limits.h>

// Gives an empty file, locked for as long as it is open. Returns null, or why there can be none.
const char *claim_profile(char path[PATH_MAX], struct kept_file *file);

// What matches the profiles of all ranks, in a shell. False if it is too long.
bool wildcard_for_ranks(char wildcard[PATH_MAX]);

#endif
