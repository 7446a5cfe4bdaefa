// What the two halves of rewrite_twin share: rewriting.c has the module, and functions.c the code.
#ifndef WARPTALLY_TOUCHES_REWRITER_H
#define WARPTALLY_TOUCHES_REWRITER_H

#include "touches/probe.h"
#include "touches/rewriting.h"

#define NO_MEMORY "memory ran out"
#define POINTS_TO_CODE "it uses pointers to functions"
#define LOST_VARIABLE "a device variable that it uses was not found"
#define CALLS_OUTSIDE "it calls a function of another file, or launches a kernel"

// What becomes of an item.
struct fate {
  bool is_reached;
  uint64_t address; // Of a variable that stays in the twin's module.
  size_t hidden_at; // The depth of the block that has its own name like the item's, or zero.
  char *text;       // What stands for the item, if anything does.
  struct fate *next_due;
};

struct rewriter {
  const struct rewriting *job;
  struct fate *fates;
  struct fate *due; // Reached, and not yet written.
  const char *problem;
  bool is_called[EFFECT_UNKNOWN]; // The probe's function for this kind.
  // Of the function that is being written.
  FILE *out;
  struct probe_place place; // Its slot is empty if the function gets no probes.
  const char *limit;        // The end of its body.
  size_t depth;
  size_t hidden_count;
  size_t call_depth;      // Of the block that holds a call's parameters, or zero.
  const char *call_start; // In that block.
};

static inline struct fate *fate_of(const struct rewriter *rewriter, const struct unit_item *item) {
  return &rewriter->fates[item->main - rewriter->job->unit->items];
}

// Null for a name of the function's own.
static inline const struct unit_item *item_named(const struct rewriter *rewriter,
                                                 struct phrase name) {
  const struct unit_item *item = unit_find(rewriter->job->unit, name);
  return item && !fate_of(rewriter, item)->hidden_at ? item : NULL;
}

// Of a variable that the tracker shares with the twin. Zero for any other, or if it is not found.
uint64_t address_of(const struct rewriting *job, const struct unit_item *variable, size_t *size);
// Makes the item part of the tracker.
struct fate *reach(struct rewriter *rewriter, const struct unit_item *item);
// Writes text that may name a space.
void write_with_space(const struct rewriter *rewriter, struct phrase text);

void write_function(struct rewriter *rewriter, const struct unit_item *function);

#endif
