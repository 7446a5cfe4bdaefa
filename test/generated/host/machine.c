#include "machine.h"

// The first buffer, and the first cells, are the harmless values.
static struct buffer buffers[160];
static struct cell cells[2048];

bool demand(struct machine *machine, bool condition) {
  machine->has_failed |= !condition;
  return condition;
}

bool input_bit(const struct machine *machine, unsigned bit) {
  return machine->inputs >> bit & 1;
}

void machine_start(struct machine *machine, const struct program *program) {
  *machine =
      (struct machine){.program = program, .waits = 1, .buffer_count = 1, .cell_count = MAX_CELLS};
  for (unsigned i = 0; i < program->variable_count; i++)
    if (has_trait(&program->variables[i], IS_GLOBAL))
      begin_variable(machine, &machine->globals, &program->variables[i]);
}

struct pointer allocate_buffer(struct machine *machine) {
  if (!demand(machine, machine->buffer_count < LENGTH(buffers)))
    return (struct pointer){0};
  struct buffer *buffer = &buffers[machine->buffer_count++];
  *buffer = (struct buffer){.is_live = true};
  machine->live_count++;
  return (struct pointer){buffer, 0};
}

struct buffer *buffer_of(struct machine *machine, struct pointer pointer) {
  if (pointer.buffer && pointer.buffer->is_live)
    return pointer.buffer;
  machine->has_failed = true;
  return buffers;
}

struct buffer *buffer_to_write(struct machine *machine, struct pointer pointer) {
  struct buffer *buffer = buffer_of(machine, pointer);
  demand(machine, buffer->last_read_aside != machine->waits);
  return buffer;
}

void free_buffer(struct machine *machine, struct pointer pointer, bool waits) {
  if (!pointer.buffer && waits)
    return;
  machine->waits += waits;
  demand(machine, !pointer.offset);
  buffer_to_write(machine, pointer)->is_live = false;
  machine->live_count--;
}

uint32_t load_word(struct machine *machine, struct pointer pointer) {
  const struct buffer *buffer = buffer_of(machine, pointer);
  demand(machine, buffer->is_filled);
  return buffer->words[pointer.offset];
}

static size_t number_of(const struct machine *machine, const struct variable *variable) {
  return variable - machine->program->variables;
}

struct cell *begin_variable(struct machine *machine, struct frame *frame,
                            const struct variable *variable) {
  struct cell *first = cells;
  if (demand(machine, machine->cell_count + MAX_CELLS <= LENGTH(cells))) {
    first += machine->cell_count;
    machine->cell_count += variable->holder->last_cell + 1;
  }
  for (unsigned i = 0; i <= variable->holder->last_cell; i++)
    first[i] = (struct cell){.is_in_scope = true, .is_set = has_trait(variable, STARTS_NULL)};
  if (has_trait(variable, ALLOCATES_AT_START))
    *first = (struct cell){true, true, allocate_buffer(machine), NULL};
  frame->cells[number_of(machine, variable)] = first;
  return first;
}

void end_variable(struct machine *machine, const struct variable *variable) {
  struct cell **first = &machine->frame->cells[number_of(machine, variable)];
  struct pointer pointer = (*first)->pointer;
  if (has_trait(variable, USES_AT_END) && pointer.buffer)
    machine->checksum += scramble(load_word(machine, pointer));
  if (has_trait(variable, FREES_AT_END))
    free_buffer(machine, pointer, true);
  for (unsigned i = 0; i <= variable->holder->last_cell; i++)
    (*first)[i].is_in_scope = false;
  *first = NULL;
}

static struct cell *or_harmless(struct machine *machine, struct cell *cell) {
  if (cell && cell->is_in_scope)
    return cell;
  machine->has_failed = true;
  return cells;
}

struct cell *own_cells_of(struct machine *machine, const struct variable *variable) {
  if (!variable)
    return or_harmless(machine, NULL);
  const struct frame *frame = has_trait(variable, IS_GLOBAL) ? &machine->globals : machine->frame;
  return or_harmless(machine, frame->cells[number_of(machine, variable)]);
}

struct cell *cells_of(struct machine *machine, const struct variable *variable) {
  struct cell *own = own_cells_of(machine, variable);
  return variable && has_trait(variable, IS_INDIRECT) ? or_harmless(machine, own->target) : own;
}

struct cell *cell_at(struct machine *machine, struct place place) {
  struct cell *first = cells_of(machine, place.variable);
  if (place.index_kind == COUNTER_INDEX)
    return first + (machine->frame->trip + place.index) % MAX_CELLS;
  return first + (place.index_kind == INPUT_INDEX ? input_bit(machine, place.index) : place.index);
}

struct pointer peek_place(struct machine *machine, struct place place) {
  const struct cell *cell = cell_at(machine, place);
  demand(machine, cell->is_set);
  return cell->pointer;
}

struct pointer read_place(struct machine *machine, struct place place) {
  if (!place.variable)
    return (struct pointer){0};
  demand(machine, place.variable->holder->read);
  struct pointer pointer = peek_place(machine, place);
  int offset = pointer.offset + place.offset;
  if (demand(machine, !place.offset || (pointer.buffer && offset >= 0 && offset < WORDS)))
    pointer.offset = offset;
  return pointer;
}

void write_place(struct machine *machine, struct place place, struct pointer pointer) {
  struct cell *cell = cell_at(machine, place);
  if (machine->has_failed)
    return;
  if (has_trait(place.variable, NEEDS_BUFFER))
    buffer_of(machine, pointer);
  if (has_trait(place.variable, FREES_ON_WRITE))
    free_buffer(machine, cell->pointer, true);
  cell->is_set = true;
  cell->pointer = pointer;
}

void aim(struct machine *machine, const struct holder *holder, struct cell *cell, struct place at) {
  struct cell *target = holder->family ? cells_of(machine, at.variable) : cell_at(machine, at);
  if (!machine->has_failed &&
      demand(machine, holder->family ? at.variable->holder->family == holder->family
                                     : is_lvalue(at.variable)))
    cell->target = target;
}

void copy_whole(struct machine *machine, const struct holder *holder, struct cell *to,
                const struct variable *from) {
  const struct cell *source = cells_of(machine, from);
  if (machine->has_failed ||
      !demand(machine, holder->family && holder->family == from->holder->family))
    return;
  for (unsigned i = 0; i <= holder->last_cell; i++)
    to[i] = source[i];
}
