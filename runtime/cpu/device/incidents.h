// Tells the user and the runtime what went wrong, and ends a run that can't go on.
#ifndef WARPTALLY_CPU_DEVICE_INCIDENTS_H
#define WARPTALLY_CPU_DEVICE_INCIDENTS_H

#include "cpu/simulator.h"
#include <driver_types.h>

enum { KERNEL_NAME_BYTES = 160 };

// Gives a symbol as the user wrote it, without its parameters.
void name_kernel(char name[KERNEL_NAME_BYTES], const char *symbol);

void incidents_listen(const struct simulator_listener *given);
// Not under the device's lock.
void incident_report(const struct incident *incident);
// What a GPU's launch fails with.
cudaError_t incident_error(enum incident_kind kind);
bool incident_stops_run(enum incident_kind kind);

// Under the device's lock. Makes this thread the one that ends the run, unless another is.
bool stop_claim(void);
// Lets go of the lock, and ends the process. The reason has been reported.
_Noreturn void stop_finish(void);
// With no lock held: keeps the program from going on while another thread ends the run.
void stop_if_stopping(void);

// These end the run at the program's current call. They take the runtime's lock.
_Noreturn void stop_at_call(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void stop_unsupported(const char *what);
// This one takes no lock, and so leaves the profile unfinished.
_Noreturn void stop_for_memory(void);

#endif
