// One line on the terminal that tells how a long run is getting on.
#ifndef WARPTALLY_CPU_DEVICE_PROGRESS_H
#define WARPTALLY_CPU_DEVICE_PROGRESS_H

#include <stdint.h>

// Shows the line if the run has taken long enough, and the line is due.
void progress_show(const char *kernel, uint64_t launch, uint64_t blocks_done, uint64_t blocks);
void progress_erase(void);
// A launch that began at that time has ended, so the program may print next. Between
// short launches the line stays, or it would never be seen.
void progress_pause(uint64_t start_ns);

#endif
