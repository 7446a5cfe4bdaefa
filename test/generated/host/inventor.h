// Grows a program by random changes, and keeps those that the model accepts. So a change need not
// know what is in scope, live or filled, and pointers take ways that no rule of ours foresaw.
//
// No call has two arguments that draw random numbers, and no operator two such operands, so a seed
// gives the same program with every compiler.
#ifndef WARPTALLY_GENERATED_HOST_INVENTOR_H
#define WARPTALLY_GENERATED_HOST_INVENTOR_H

#include "../random.h"
#include "program.h"

// Before a statement of the block, or at its end.
struct spot {
  struct block *block;
  unsigned index;
};

struct inventor {
  struct program *program;
  uint64_t random;
  struct outcome outcome; // Of the program as it was last accepted.
  unsigned most_leaks;
  // Drawn once for all tries of a change, which would otherwise favour what is easy to fit in.
  const struct holder *holder;
  uint16_t statement_choice, test_choice;
  // What the present change is about, for its later steps.
  struct place subject;
  struct spot spot;
};

// False if it finds nothing to do.
typedef bool change(struct inventor *inventor);

static inline unsigned below(struct inventor *inventor, unsigned bound) {
  return (uint64_t)next_random(&inventor->random) * bound >> 32;
}

static inline bool one_in(struct inventor *inventor, unsigned times) {
  return !below(inventor, times);
}

// Picks among things that come one by one: whether this one replaces the choice so far.
static inline bool wins(struct inventor *inventor, unsigned weight, unsigned *total) {
  *total += weight;
  return below(inventor, *total) < weight;
}

// invent.c
void invent_program(struct program *program, unsigned seed, unsigned changes);
// Tries the change until the program is right with it, or gives up and leaves the program as it
// was.
bool attempt(struct inventor *inventor, change *make);

// parts.c. `attempt` sees to it that the program has room for what one change adds.
const struct style *any_style(struct inventor *inventor, enum statement_kind kind);
// One with all of the `wanted` traits and none of the `unwanted`.
const struct holder *any_holder(struct inventor *inventor, unsigned wanted, unsigned unwanted);
const struct holder *any_holder_of(struct inventor *inventor, enum family family, unsigned wanted,
                                   unsigned unwanted);
struct block *new_block(struct inventor *inventor, struct function *function);
// In scope in the block. For a holder that exists once, it may be the one that is there.
const struct variable *new_variable(struct inventor *inventor, const struct holder *holder,
                                    const struct block *block);
struct place any_cell_of(struct inventor *inventor, const struct variable *variable);
// One that may be in scope there.
struct place any_place(struct inventor *inventor, struct spot spot);
// The same, at times with an offset.
struct place any_value(struct inventor *inventor, struct spot spot);
struct test any_test(struct inventor *inventor, struct spot spot);
struct spot any_spot(struct inventor *inventor);
// In the same block or one inside it, most likely near the end.
struct spot any_later_spot(struct inventor *inventor, struct spot spot);
// Moves the spot past the new statement, which has the place as `to` or as `from[0]`.
struct statement *insert(struct inventor *inventor, struct spot *spot, enum statement_kind kind,
                         struct place place);
// Makes the next `count` statements the body of a new one.
struct statement *wrap(struct inventor *inventor, struct spot spot, enum statement_kind kind,
                       unsigned count);

// change_buffers.c
change add_buffer, add_access, add_reallocation, add_successor, add_cache, add_implicit_wait;
// Uses the subject after the spot.
change use_subject;
// change_pointers.c
change add_alias, add_whole_alias, add_move, add_previous, change_operand;
// change_control.c
change add_compound, add_jump, add_helper, add_call;

#endif
