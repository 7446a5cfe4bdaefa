// Chooses and makes the parts of a program.
#include "inventor.h"

#include <string.h>

enum { INPUT_BITS = 24 };

const struct style *any_style(struct inventor *inventor, enum statement_kind kind) {
  const struct style *chosen = NULL;
  unsigned total = 0;
  for (const struct style *style = styles; style < styles + style_count; style++)
    if (style->kind == kind && wins(inventor, style->weight, &total))
      chosen = style;
  return chosen;
}

const struct holder *any_holder(struct inventor *inventor, unsigned wanted, unsigned unwanted) {
  const struct holder *chosen = NULL;
  unsigned total = 0;
  for (const struct holder *holder = holders; holder < holders + holder_count; holder++)
    if ((holder->traits & (wanted | unwanted)) == wanted && wins(inventor, holder->weight, &total))
      chosen = holder;
  return chosen;
}

const struct holder *any_holder_of(struct inventor *inventor, enum family family, unsigned wanted,
                                   unsigned unwanted) {
  const struct holder *holder = NULL;
  do
    holder = any_holder(inventor, wanted, unwanted);
  while (holder->family != family);
  return holder;
}

struct block *new_block(struct inventor *inventor, struct function *function) {
  struct block *block = &inventor->program->blocks[inventor->program->block_count++];
  *block = (struct block){.function = function};
  return block;
}

const struct variable *new_variable(struct inventor *inventor, const struct holder *holder,
                                    const struct block *block) {
  struct program *program = inventor->program;
  for (unsigned i = 0; i < program->variable_count && !holder->declaration; i++)
    if (program->variables[i].holder == holder)
      return &program->variables[i];
  struct variable *variable = &program->variables[program->variable_count++];
  *variable = (struct variable){holder, block, block->function};
  if (holder->traits & (IS_GLOBAL | IS_PARAMETER))
    variable->block = NULL;
  return variable;
}

struct place any_cell_of(struct inventor *inventor, const struct variable *variable) {
  unsigned last = variable->holder->last_cell;
  struct place place = {.variable = variable, .index = below(inventor, last + 1)};
  if (!last || has_trait(variable, HAS_FIELDS) || !one_in(inventor, 3))
    return place;
  place.index_kind = one_in(inventor, 2) ? COUNTER_INDEX : INPUT_INDEX;
  return place;
}

struct place any_place(struct inventor *inventor, struct spot spot) {
  const struct program *program = inventor->program;
  const struct variable *chosen = NULL;
  unsigned total = 0;
  for (unsigned i = 0; i < program->variable_count; i++) {
    const struct variable *variable = &program->variables[i];
    if ((variable->function == spot.block->function || has_trait(variable, IS_GLOBAL)) &&
        wins(inventor, 1, &total))
      chosen = variable;
  }
  return chosen ? any_cell_of(inventor, chosen) : (struct place){0};
}

struct place any_value(struct inventor *inventor, struct spot spot) {
  struct place place = any_place(inventor, spot);
  if (one_in(inventor, 5))
    place.offset = (int)below(inventor, 2 * WORDS - 1) - (WORDS - 1);
  return place;
}

struct test any_test(struct inventor *inventor, struct spot spot) {
  static const enum test_kind kinds[] = {INPUT_BIT,         INPUT_BIT, INPUT_BIT, INPUT_BIT,
                                         INPUT_BIT_OF_TRIP, IS_TRIP,   IS_SET,    ARE_EQUAL};
  struct test test = {.kind = kinds[inventor->test_choice % LENGTH(kinds)]};
  test.is_negated = one_in(inventor, 2);
  test.number = below(inventor, test.kind == IS_TRIP ? 3 : INPUT_BITS);
  test.left = any_place(inventor, spot);
  test.right = any_place(inventor, spot);
  return test;
}

struct spot any_spot(struct inventor *inventor) {
  struct program *program = inventor->program;
  struct spot spot = {program->blocks,
                      below(inventor, program->statement_count + program->block_count)};
  while (spot.index > spot.block->count)
    spot.index -= spot.block++->count + 1;
  return spot;
}

struct spot any_later_spot(struct inventor *inventor, struct spot spot) {
  for (unsigned i = 0; i < 2; i++)
    spot.index += below(inventor, spot.block->count - spot.index + 1);
  if (spot.index == spot.block->count || one_in(inventor, 2))
    return spot;
  const struct statement *next = spot.block->statements[spot.index];
  struct block *inner = next->other && one_in(inventor, 2) ? next->other : next->body;
  return inner ? any_later_spot(inventor, (struct spot){inner, 0}) : spot;
}

static void move_rest(struct block *block, unsigned to, unsigned from) {
  memmove((void *)&block->statements[to], (const void *)&block->statements[from],
          (block->count - from) * sizeof(struct statement *));
  block->count += to - from;
}

struct statement *insert(struct inventor *inventor, struct spot *spot, enum statement_kind kind,
                         struct place place) {
  struct statement *statement =
      &inventor->program->statements[inventor->program->statement_count++];
  *statement = (struct statement){.style = any_style(inventor, kind)};
  *(kind <= CALL ? &statement->to : statement->from) = place;
  if (kind == FILL)
    statement->number = 1 + below(inventor, UINT8_MAX);
  move_rest(spot->block, spot->index + 1, spot->index);
  spot->block->statements[spot->index++] = statement;
  return statement;
}

struct statement *wrap(struct inventor *inventor, struct spot spot, enum statement_kind kind,
                       unsigned count) {
  struct block *body = new_block(inventor, spot.block->function);
  for (; body->count < count; body->count++)
    body->statements[body->count] = spot.block->statements[spot.index + body->count];
  move_rest(spot.block, spot.index, spot.index + count);
  struct statement *statement = insert(inventor, &spot, kind, (struct place){0});
  statement->body = body;
  if (kind >= IF)
    statement->other = new_block(inventor, spot.block->function);
  return statement;
}
