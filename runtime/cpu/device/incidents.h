// Tells the user and the runtime what went wrong.
#ifndef WARPTALLY_CPU_DEVICE_INCIDENTS_H
#define WARPTALLY_CPU_DEVICE_INCIDENTS_H

#include "cpu/simulator.h"
#include <driver_types.h>

void incidents_listen(const struct simulator_listener *given);
// Not under the device's lock.
void incident_report(const struct incident *incident);
void incidents_tell_of_long_launch(void);
void incidents_tell_of_stop(void);
// What a GPU's launch fails with.
cudaError_t incident_error(enum incident_kind kind);
bool incident_stops_run(enum incident_kind kind);

#endif
