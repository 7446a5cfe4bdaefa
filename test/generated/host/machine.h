// The model's state: buffers, and the cells of variables.
#ifndef WARPTALLY_GENERATED_HOST_MACHINE_H
#define WARPTALLY_GENERATED_HOST_MACHINE_H

#include "program.h"

struct buffer {
  bool is_live, is_filled;
  unsigned last_read_aside; // By `waits`; zero if never.
  uint32_t words[WORDS];
};

struct pointer {
  struct buffer *buffer; // Null for the null pointer.
  int offset;
};

struct cell {
  bool is_in_scope, is_set;
  struct pointer pointer;
  struct cell *target; // Of an indirect variable.
};

// Gives the first cell of each variable that is in scope.
struct frame {
  struct cell *cells[LENGTH(((struct program *)0)->variables)];
  const struct function *function;
  unsigned trip, depth;
  struct pointer result;
};

// Whatever would be wrong, or would not compile, sets `has_failed`. The run then goes on with some
// harmless value until its statement ends.
struct machine {
  const struct program *program;
  bool has_failed;
  unsigned inputs;
  uint32_t checksum;
  unsigned waits; // For the non-blocking stream, counted from one.
  struct frame *frame;
  struct frame globals;
  unsigned buffer_count, live_count, cell_count;
};

// The machine may be used until the next is started.
void machine_start(struct machine *machine, const struct program *program);
// Gives the condition.
bool demand(struct machine *machine, bool condition);
bool input_bit(const struct machine *machine, unsigned bit);

struct pointer allocate_buffer(struct machine *machine);
void free_buffer(struct machine *machine, struct pointer pointer, bool waits);
// The buffer must be live. These never give null.
struct buffer *buffer_of(struct machine *machine, struct pointer pointer);
struct buffer *buffer_to_write(struct machine *machine, struct pointer pointer);
uint32_t load_word(struct machine *machine, struct pointer pointer);

struct cell *begin_variable(struct machine *machine, struct frame *frame,
                            const struct variable *variable);
void end_variable(struct machine *machine, const struct variable *variable);
struct cell *own_cells_of(struct machine *machine, const struct variable *variable);
// The same, but for an indirect variable those of its target.
struct cell *cells_of(struct machine *machine, const struct variable *variable);
struct cell *cell_at(struct machine *machine, struct place place);
// What the cell holds, even if the host cannot read it.
struct pointer peek_place(struct machine *machine, struct place place);
struct pointer read_place(struct machine *machine, struct place place);
void write_place(struct machine *machine, struct place place, struct pointer pointer);
// Makes an indirect variable, whose own cell is given, stand for the place or its whole variable.
void aim(struct machine *machine, const struct holder *holder, struct cell *cell, struct place at);
// Copies all cells of a variable of the holder's family.
void copy_whole(struct machine *machine, const struct holder *holder, struct cell *to,
                const struct variable *from);

#endif
