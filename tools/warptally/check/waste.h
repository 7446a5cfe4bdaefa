// What a kernel's lines waste, as ratios that the size of the input leaves alone.
#ifndef WARPTALLY_CHECK_WASTE_H
#define WARPTALLY_CHECK_WASTE_H

#include "analysis/findings.h"
#include "diagnostics/diagnostic.h"

enum waste_kind {
  WASTE_SECTORS,
  WASTE_WAVEFRONTS,
  WASTE_COLLISIONS,
  WASTE_TURNS, // Of atomics that are combined.
  WASTE_IDLE,
  WASTE_KINDS,
};

// One access as it is written, however often it was unrolled; or a line's branches, or its atomics.
struct waste {
  enum waste_kind kind;
  enum operation op;
  const struct kernel *kernel;
  const struct line *line;
  site_list sites;
  const struct site *worst;
  struct traffic traffic;
  const struct finding *finding; // Of branches and atomics, if the report has one.
  // Transactions over their ideal, lanes for each address, or the share of all lanes that idle.
  double value;
  double fair;  // The same without what misalignment, or the edge of the input, can explain.
  double doubt; // The share of the excess that a sample leaves open.
  // What more active lanes, or less work elsewhere, leave alone: transactions for each byte, or
  // idle lanes for each execution.
  double density;
  double cost;          // The excess, in all. That of bounds checks is none.
  double share;         // The same, of the kernel's traffic in that space, or of its lanes.
  double work_share;    // And of all its work.
  double traffic_share; // Of an access: all its transactions, of the kernel's in that space.
  bool is_wasteful;     // By its fair value.
  bool is_slight;       // Of branches: each warp idles for only a few instructions.
  bool is_reported;     // Its line has a finding of its kind.
};

typedef LIST(struct waste) waste_list;

struct gauge {
  struct arena *arena;
  struct map findings; // By line.
  struct map by_kernel;
  // Of all kernels.
  double cycles;
  double instructions;
};

struct gauge make_gauge(struct arena *arena, const struct report *report);
// For each of the kernel's lines, by kind and operation, the worst first.
const waste_list *wastes_of(struct gauge *gauge, const struct kernel *kernel);
uint64_t warps_of_kernel(const struct kernel *kernel);

// Whether some of its launches may waste much more than others.
bool may_vary(const struct waste *waste);
// The ends of what the sample allows for a value of it.
double least_of(const struct waste *waste, double value);
double most_of(const struct waste *waste);

// waste_words.c
const char *kind_of_waste(const struct waste *waste);
// As it would be found in a report. The message is without its share of the kernel.
struct finding word_waste(struct arena *arena, const struct waste *waste);
// As "32 where 4 would do", "8 lanes for each address" or "20%".
const char *describe_waste(struct arena *arena, const struct waste *waste);

#endif
