// Which launches are counted when not all are. docs/sampling.md explains the design to users.
//
// A group's launches fall into stretches, which grow with the square root of the kernel's launches.
// Of each, one odd and one even launch are drawn at random. A stretch is fixed before its first
// launch, so what is known by then can shorten it without biasing the estimate.
#ifndef WARPTALLY_LAUNCH_SAMPLING_H
#define WARPTALLY_LAUNCH_SAMPLING_H

#include <stdbool.h>
#include <stdint.h>

enum { PARITIES = 2, MOST_WEIGHT = 4096 };

// A launch that is to be counted.
struct draw {
  uint64_t number; // From 1.
  uint64_t weight; // How many it stands for; zero if it is not to be counted.
};

// Starts as zeros.
struct schedule {
  uint64_t planned;             // The last launch of the current stretch.
  struct draw draws[PARITIES];  // Of that stretch.
  uint64_t stood_for[PARITIES]; // By all draws, these included.
};

// What is known of a kernel's launches of all shapes. Starts as zeros.
struct pace {
  _Atomic uint64_t launches;
  _Atomic uint64_t warps;
  double unrest; // How much counted launches have differed of late, from 0 to 1.
  uint64_t inputs;
  bool has_inputs;
  bool inputs_change;
};

// Takes a hash of a launch's grid and arguments. They are known at once, while counts may come a
// thousand launches late.
void pace_note_inputs(struct pace *pace, uint64_t inputs);
// Takes the difference between two counted launches, from 0 to 1.
void pace_note_difference(struct pace *pace, double difference);
// How many times as often as a steady kernel's its launches are to be counted.
double pace_density(const struct pace *pace);

// What the length of the next stretch depends on.
struct outlook {
  uint64_t launches; // Of the whole kernel so far, this one included.
  uint64_t worth;    // How many like this one would have had as many warps.
  double density;
};

// Spreads the user's seed, so that small numbers can be added to it.
static inline uint64_t sampling_seed(uint64_t seed) {
  return seed * 0x9e3779b97f4a7c15U;
}

// Call for launch `number`, unless it is known to be uncounted. Launch 1 stands for itself. Launch
// 2 is never counted, so that every repeated kernel has a clean time.
struct draw schedule_draw(struct schedule *schedule, uint64_t seed, uint64_t number,
                          struct outlook outlook);
// How many of the launches after the first `launches` are known to be uncounted.
uint64_t schedule_uncounted_ahead(const struct schedule *schedule, uint64_t launches);
// The weight of the draws among the first `launches`.
uint64_t schedule_drawn(const struct schedule *schedule, uint64_t launches);

// How many launches the time of uncounted launch `number` stands for, or 0 if it need not be timed.
// After the first few, one odd and one even launch of each short stretch are drawn.
uint32_t sampling_time_weight(uint64_t seed, uint64_t number, uint64_t warps);

#endif
