// What is known of the untouched launches of one shape, over processes.
#ifndef WARPTALLY_HARDWARE_FACTS_H
#define WARPTALLY_HARDWARE_FACTS_H

#include "hardware/figures.h"
#include "profile/profile.h"

struct facts {
  uint64_t grid_log2;
  uint64_t block_threads;
  uint64_t given_bytes; // Zero if it is unknown.
  uint64_t registers;   // Zero if they are unknown.
  struct setup setup;
  struct launch_time time;
};

// `group` may be null. What is known already stays, and the times are pooled.
void add_facts(struct facts *facts, const struct timing *timing, const struct group *group);
// Fills in what `facts` lacks, times aside.
void complete_facts(struct facts *facts, const struct facts *from);
void add_one_time(struct launch_time *time, double nanoseconds);

#endif
