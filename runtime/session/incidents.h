// What went wrong on the CPU executor, summed by kernel, kind and place.
//
// The executor's threads report while another may hold the session's lock and wait for them, so
// incidents have a lock of their own.
#ifndef WARPTALLY_SESSION_INCIDENTS_H
#define WARPTALLY_SESSION_INCIDENTS_H

#include "cpu/incident.h"

// Returns whether it should reach the profile at once, because the program may not live long.
bool incidents_add(const struct incident *incident);

bool incidents_have_stray_read(void);

// Writes what has changed since the last time. Call with the session locked.
void incidents_write(void);

#endif
