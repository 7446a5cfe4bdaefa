// Threads for jobs that may take long. There are always enough for every job to start at once.
#ifndef WARPTALLY_CPU_DEVICE_WORKERS_H
#define WARPTALLY_CPU_DEVICE_WORKERS_H

// The job is called with the device locked, and returns so.
void workers_run(void (*job)(void *context), void *context);

#endif
