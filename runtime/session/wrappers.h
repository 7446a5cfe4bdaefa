// The runtime's own versions of the C library's functions that set a signal's action or end the
// program without its exit handlers. Each passes its call on.
#ifndef WARPTALLY_SESSION_WRAPPERS_H
#define WARPTALLY_SESSION_WRAPPERS_H

#include <signal.h>

// Finds the C library's functions, which can't be done later in a signal handler.
void wrappers_load(void);
// A runtime that came with a library is searched after the C library, so its versions are not
// found. This gives them to the objects that are loaded so far.
void wrappers_impose(void);

// The C library's.
int real_sigaction(int number, const struct sigaction *action, struct sigaction *old);

#endif
