// The runtime's side of the CPU executor, which stands in for cudart and the driver.
#ifndef WARPTALLY_BACKEND_SIMULATION_H
#define WARPTALLY_BACKEND_SIMULATION_H

#include "cpu/simulator.h"

// Null unless the executor is in the process. It is set before any program code runs.
extern const struct simulator *simulator;

// Call as the runtime is loaded. If WARPTALLY_DEVICE asks for the executor and it is not there, the
// program starts again with it, and this does not return. False, after a warning, if the one in the
// process is of another version.
bool simulation_load(char **argv);

#endif
