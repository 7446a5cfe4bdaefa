// Tells on a terminal how a long run is getting on.
//
// One line is there while a launch runs, and gone when it ends, since the program may print next.
// Nobody could read it during brief launches, so those get lines that stay, ever more rarely.
#ifndef WARPTALLY_CPU_DEVICE_PROGRESS_H
#define WARPTALLY_CPU_DEVICE_PROGRESS_H

#include <stdint.h>

void progress_begin(const char *kernel, uint64_t launch);
void progress_show(const char *kernel, uint64_t launch, uint64_t blocks_done, uint64_t blocks);
void progress_erase(void);
void progress_end(uint64_t launch, uint64_t duration_ns);

#endif
