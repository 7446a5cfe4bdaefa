// What kernels print. As on a GPU, it is held back until the program waits or launches again.
#ifndef WARPTALLY_CPU_DEVICE_OUTPUT_H
#define WARPTALLY_CPU_DEVICE_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

// Where a GPU would drop the oldest text for lack of room, this prints it early.
void output_add(const char *text, size_t length, bool is_error);
// Takes the progress line away too, since the program may print next.
void output_flush(void);
// Prints, but leaves the progress line if there is nothing to print.
void output_flush_if_any(void);

#endif
