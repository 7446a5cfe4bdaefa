#include "launch/sampling.h"

#include <math.h>

// A draw of a steady kernel stands for this many times the root of its launches so far. That counts
// 20 of 1,000, which costs under 5% even where a twin takes three times as long.
#define WEIGHT_PER_ROOT 4.8
#define CHANGING_INPUTS_DENSITY 1.4
#define MOST_DENSITY 2.1 // Counts 32, which costs under 5% up to two and a half times as long.
#define FULL_UNREST 0.1  // Calls for the most density.
#define UNREST_DECAY 0.9

void pace_note_inputs(struct pace *pace, uint64_t inputs) {
  pace->inputs_change |= pace->has_inputs && inputs != pace->inputs;
  pace->inputs = inputs;
  pace->has_inputs = true;
}

void pace_note_difference(struct pace *pace, double difference) {
  pace->unrest = fmax(difference, pace->unrest * UNREST_DECAY);
}

double pace_density(const struct pace *pace) {
  double least = pace->inputs_change ? CHANGING_INPUTS_DENSITY : 1;
  return least + (MOST_DENSITY - least) * sqrt(fmin(pace->unrest / FULL_UNREST, 1));
}

// The output step of the SplitMix64 generator.
static uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

// A launch that is a large part of all that its kernel has done stands for few.
static uint64_t choose_weight(struct outlook outlook) {
  double weight = WEIGHT_PER_ROOT * sqrt((double)outlook.launches) / outlook.density;
  return (uint64_t)fmax(1, fmin(fmin(weight, (double)outlook.worth - 2), MOST_WEIGHT));
}

static void plan_stretch(struct schedule *schedule, uint64_t seed, uint64_t weight) {
  uint64_t start = schedule->planned + 1;
  schedule->planned += PARITIES * weight;
  for (uint64_t first = start; first < start + PARITIES; first++) {
    uint64_t parity = first % PARITIES;
    uint64_t barred = first == 2;
    schedule->draws[parity] = (struct draw){0};
    if (weight == barred)
      continue; // The next stretch's draw stands for launch 2 too.
    uint64_t place = barred + scramble(scramble(seed) + first) % (weight - barred);
    uint64_t all = (schedule->planned + parity) / PARITIES;
    schedule->draws[parity] =
        (struct draw){first + PARITIES * place, all - schedule->stood_for[parity]};
    schedule->stood_for[parity] = all;
  }
}

struct draw schedule_draw(struct schedule *schedule, uint64_t seed, uint64_t number,
                          struct outlook outlook) {
  if (!schedule->planned)
    *schedule = (struct schedule){.planned = 1, .draws[1] = {1, 1}, .stood_for[1] = 1};
  while (number > schedule->planned)
    plan_stretch(schedule, seed, choose_weight(outlook));
  struct draw draw = schedule->draws[number % PARITIES];
  return draw.number == number ? draw : (struct draw){number, 0};
}

uint64_t schedule_uncounted_ahead(const struct schedule *schedule, uint64_t launches) {
  uint64_t due = schedule->planned + 1;
  for (int parity = 0; parity < PARITIES; parity++) {
    uint64_t number = schedule->draws[parity].number;
    if (number > launches && number < due)
      due = number;
  }
  return due > launches ? due - launches - 1 : 0;
}

uint64_t schedule_drawn(const struct schedule *schedule, uint64_t launches) {
  uint64_t weight = 0;
  for (int parity = 0; parity < PARITIES; parity++) {
    struct draw draw = schedule->draws[parity];
    weight += schedule->stood_for[parity] - (draw.number > launches ? draw.weight : 0);
  }
  return weight;
}

// Timing costs a launch more the more warps it has. Below this many, leaving it out costs as much.
enum { LEAST_UNTIMED_WARPS = 1 << 17, ALWAYS_TIMED = 32, TIME_WEIGHT = 8 };

uint32_t sampling_time_weight(uint64_t seed, uint64_t number, uint64_t warps) {
  if (warps < LEAST_UNTIMED_WARPS || number <= ALWAYS_TIMED)
    return 1;
  uint64_t place = (number - 1) / PARITIES % TIME_WEIGHT;
  uint64_t first = number - PARITIES * place;
  return scramble(scramble(~seed) + first) % TIME_WEIGHT == place ? TIME_WEIGHT : 0;
}
