// Ends the profile when a signal ends the process.
//
// The runtime's handler stands in for the default action, and for a handler of the program's after
// which the default comes back unseen. Any other action is left alone. The program is shown the
// action that it chose. These may be called in a signal handler.
#ifndef WARPTALLY_SESSION_SIGNALS_H
#define WARPTALLY_SESSION_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

void signals_watch(void);
// Puts the program's actions back, in a forked child.
void signals_release(void);

// Call after the program has set a signal's action.
void signals_adopt(int number);
// Turns an action that the kernel gave into the one that the program chose.
void signals_disguise(int number, struct sigaction *action);

// Whether the calling thread is inside any signal's handler.
bool is_in_signal_handler(void);

#endif
