// Changes that move pointers from one variable to another.
#include "inventor.h"
#include "model.h"

static void insert_move(struct inventor *inventor, struct spot *spot, struct place to) {
  const struct holder *holder = to.variable->holder;
  enum statement_kind kind = one_in(inventor, 6) ? SELECT : ASSIGN;
  if (holder->family && one_in(inventor, 2))
    kind = COPY_WHOLE;
  if (has_trait(to.variable, IS_INDIRECT) && !has_trait(to.variable, IS_PARAMETER) &&
      !one_in(inventor, 3))
    kind = AIM;
  struct statement *move = insert(inventor, spot, kind, to);
  move->from[0] = any_value(inventor, *spot);
  if (kind == SELECT) {
    move->from[1] = any_value(inventor, *spot);
    move->test = any_test(inventor, *spot);
  }
}

static bool add_later_use(struct inventor *inventor, struct place place, struct spot spot) {
  inventor->subject = place;
  inventor->spot = spot;
  return run_model(inventor->program, &(struct outcome){0}) && attempt(inventor, use_subject);
}

static bool free_through_subject(struct inventor *inventor) {
  struct program *program = inventor->program;
  struct statement *statement = &program->statements[below(inventor, program->statement_count)];
  statement->from[0] = inventor->subject;
  if (one_in(inventor, 2))
    statement->from[0].offset = -(int)below(inventor, WORDS);
  return statement->style->kind == FREE;
}

// The alias is used late, so that it is often the last way to its buffer.
bool add_alias(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  spot.index = below(inventor, spot.index + 1);
  struct block *home = spot.block->function->body;
  struct place alias = any_cell_of(inventor, new_variable(inventor, inventor->holder, home));
  insert_move(inventor, &spot, alias);
  if (spot.block != home && one_in(inventor, 2))
    spot = (struct spot){alias.variable->block ? home : inventor->program->blocks, 0};
  if (!add_later_use(inventor, alias, spot))
    return false;
  if (one_in(inventor, 6))
    attempt(inventor, free_through_subject);
  return true;
}

// A copy of a struct, or a pointer to it.
bool add_whole_alias(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  struct place original = any_place(inventor, spot);
  if (!original.variable || !original.variable->holder->family)
    return false;
  const struct holder *holder =
      any_holder_of(inventor, original.variable->holder->family, 0, IS_PARAMETER);
  struct place alias = original;
  alias.variable = new_variable(inventor, holder, spot.block->function->body);
  insert(inventor, &spot, holder->aim ? AIM : COPY_WHOLE, alias)->from[0] = original;
  return add_later_use(inventor, alias, spot);
}

bool add_move(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  struct place to = any_place(inventor, spot);
  if (!to.variable)
    return false;
  if (one_in(inventor, 2)) {
    struct place other = any_place(inventor, spot);
    insert(inventor, &spot, SWAP, to)->from[0] = other;
  } else {
    insert_move(inventor, &spot, to);
  }
  return add_later_use(inventor, to, spot);
}

// A pointer is used where it was set only by an earlier trip, call or run. If its buffer is as
// recent, it is freed there too.
bool add_previous(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  struct block *home = spot.block->function->body;
  const struct holder *holder = any_holder(inventor, STARTS_NULL, FREES_AT_END);
  struct place previous = any_cell_of(inventor, new_variable(inventor, holder, home));
  struct statement *branch = wrap(inventor, spot, IF, 0);
  branch->test = (struct test){.kind = IS_SET, .left = previous};
  struct spot inside = {branch->body, 0};
  insert(inventor, &inside, USE, previous);
  spot.index += 1 + below(inventor, spot.block->count - spot.index);
  if (one_in(inventor, 2)) {
    insert_move(inventor, &spot, previous);
    return true;
  }
  insert(inventor, &inside, FREE, previous);
  insert(inventor, &spot, ALLOCATE, previous);
  insert(inventor, &spot, FILL, previous);
  return insert(inventor, &(struct spot){home, home->count}, FREE, previous);
}

bool change_operand(struct inventor *inventor) {
  struct spot spot = any_spot(inventor);
  if (spot.index == spot.block->count)
    return false;
  struct place *operand = spot.block->statements[spot.index]->from;
  const struct variable *old = operand->variable;
  *operand = any_value(inventor, spot);
  return old && operand->variable != old;
}
