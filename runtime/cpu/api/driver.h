// The driver functions that warptally's runtime uses. They leave the program's last error and its
// kernels' output alone, and only a launch can stop the run.
#ifndef WARPTALLY_CPU_API_DRIVER_H
#define WARPTALLY_CPU_API_DRIVER_H

void *find_driver_function(const char *symbol);

#endif
