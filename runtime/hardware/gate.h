// Keeps other threads' work from the GPU while sampling starts or stops. CUPTI then takes its own
// lock before the driver's, and a launch, a memset or a copy takes them in the other order.
#ifndef WARPTALLY_HARDWARE_GATE_H
#define WARPTALLY_HARDWARE_GATE_H

#include <stdbool.h>

// Call around the whole of a launch's hook, without any lock. The first waits while it is closed.
void gate_enter(void);
void gate_leave(void);

// Waits for other threads' launches to return. If one does not, the result is false and the gate is
// open. Work that has no hook waits in CUPTI's callback, unless another tool has subscribed.
bool gate_close(void);
// Call on the same thread.
void gate_open(void);

#endif
