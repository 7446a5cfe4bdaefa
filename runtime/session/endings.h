// Ends the profile for a thread that can't: one in a signal handler, in _exit or in an exec.
//
// That thread may have been stopped anywhere, even inside malloc, the driver or the runtime. So it
// only asks a scribe, and waits for a limited time. All but the first are async-signal-safe, and
// keep errno.
#ifndef WARPTALLY_SESSION_ENDINGS_H
#define WARPTALLY_SESSION_ENDINGS_H

#include "session/saving.h"

// Starts the scribes and watches the signals. False if there can be no thread.
bool endings_start(void);

// One thread at a time ends the process; the others wait here for it to do so.
void ending_begin(struct ending ending);
// The process goes on after all. An uncertain ending is taken back at the next save.
void ending_release(void);
// Gives a thread that has begun an ending the time to finish it.
void ending_give_way(void);

#endif
