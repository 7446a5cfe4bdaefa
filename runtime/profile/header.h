// Whose profile a file is. This reads the first line as the runtime writes it, not any JSON.
#ifndef WARPTALLY_PROFILE_HEADER_H
#define WARPTALLY_PROFILE_HEADER_H

#include "support/launcher.h"

struct profile_header {
  long pid;
  long parent; // Negative if there is none.
  struct launcher launcher;
  char run[ID_BYTES]; // Empty if there is none.
};

// False unless the file starts as the runtime starts a profile.
bool read_profile_header(const char *path, struct profile_header *header);

// Whether the last record is the `end`.
bool has_profile_ended(const char *path);

#endif
