// Ends a run that can't go on.
#ifndef WARPTALLY_CPU_DEVICE_STOPPING_H
#define WARPTALLY_CPU_DEVICE_STOPPING_H

#include <stdbool.h>

// Under the device's lock. Makes this thread the one that ends the run, unless another is.
bool stop_claim(void);
// Lets go of the lock, and ends the process. The reason has been reported.
_Noreturn void stop_finish(void);
// With no lock held: keeps the program from going on while another thread ends the run.
void stop_if_stopping(void);

// These end the run at the program's current call. They take the runtime's lock.
_Noreturn void stop_at_call(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void stop_unsupported(const char *what);
// The same for what no call is to blame for.
_Noreturn void stop_because(const char *reason);
// This one waits for no lock, and so leaves the profile unfinished.
_Noreturn void stop_for_memory(void);

#endif
