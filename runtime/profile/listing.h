// What a process tells the `warptally run` that started it, through the file that
// PROFILE_LIST_VARIABLE names. Without one, these do nothing.
#ifndef WARPTALLY_PROFILE_LISTING_H
#define WARPTALLY_PROFILE_LISTING_H

#include <stdbool.h>

// Between these two, `run` knows that a profile may still be written.
void listing_join(void);
void listing_leave(void);

// With a null path, says only that a process had the runtime.
void listing_add(const char *path);

// Whether `run` is still there to report on this process.
bool listing_is_read(void);

#endif
