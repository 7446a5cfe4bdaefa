// Where kernels stall, in words.
#ifndef WARPTALLY_OUTPUT_STALLS_H
#define WARPTALLY_OUTPUT_STALLS_H

#include "output/page.h"

// Fills `lines` with those of the kernel that stalled most, and returns how many it found.
size_t most_stalled_lines(const struct kernel *kernel, const struct line **lines, size_t room);
// Whether many of its samples may be another line's.
bool has_doubtful_samples(const struct line *line);
// The line's share of the kernel's stalls, after a ~ if those are doubtful.
const char *describe_stall_share(struct arena *arena, const struct kernel *kernel,
                                 const struct line *line);
// How many samples the kernel has, and how many of them have no line.
const char *describe_samples(struct arena *arena, const struct kernel *kernel);
// A line each for the longest kernels that have a verdict or samples.
void write_hardware_summary(const struct page *page);

#endif
