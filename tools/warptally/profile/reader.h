// Reads profiles one at a time, so that only one is ever in memory.
#ifndef WARPTALLY_PROFILE_READER_H
#define WARPTALLY_PROFILE_READER_H

#include "profile/catalog.h"

// The profile lies in `scratch`, which may be used for more and is released after the call.
typedef void profile_taker(void *context, const struct profile *profile, struct arena *scratch);

// Hands over the profile in a file or, if several were joined into it, each of them. Returns null,
// or a message in the catalog's arena that names the file, the cause and the remedy. A profile that
// is refused is not handed over, and neither is any after it.
const char *read_profiles(struct catalog *catalog, const char *path, profile_taker *take,
                          void *context);

struct peeked {
  uint32_t rank;         // Or NO_RANK.
  uint64_t command_hash; // Zero if there is no command.
};

// What a file's first line gives. It reads only regular files, which can be read again.
struct peeked peek_header(const struct arena *arena, const char *path);
uint64_t hash_of_command(const char *command);

#endif
