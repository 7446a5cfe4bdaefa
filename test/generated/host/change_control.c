// Changes that add branches, loops, jumps and calls.
#include "inventor.h"
#include "model.h"

enum { CLEAN_UPS = 5 };

static struct statement *wrap_some(struct inventor *inventor, struct spot spot,
                                   enum statement_kind kind) {
  unsigned rest = spot.block->count - spot.index;
  return rest ? wrap(inventor, spot, kind, 1 + below(inventor, rest)) : NULL;
}

bool add_compound(struct inventor *inventor) {
  static const enum statement_kind kinds[] = {LOOP, LOOP, LOOP, LOOP,   LOOP, IF,
                                              IF,   IF,   IF,   LAMBDA, SCOPE};
  enum statement_kind kind = kinds[inventor->statement_choice % LENGTH(kinds)];
  if (kind == SCOPE && one_in(inventor, 3))
    kind = THREAD;
  struct spot spot = any_spot(inventor);
  struct statement *statement = wrap_some(inventor, spot, kind);
  if (!statement)
    return false;
  if (kind == IF)
    statement->test = any_test(inventor, spot);
  if (kind == LOOP) {
    statement->number = below(inventor, 4);
    statement->test.number = below(inventor, 8);
  }
  return true;
}

static bool add_clean_up(struct inventor *inventor) {
  struct spot spot = inventor->spot;
  return insert(inventor, &spot, FREE, any_place(inventor, spot));
}

// `if (...) { frees; jump; }`, and what the jump needs around it.
bool add_jump(struct inventor *inventor) {
  static const enum statement_kind kinds[] = {RETURN, GOTO, THROW, THROW, BREAK, CONTINUE};
  enum statement_kind kind = kinds[inventor->statement_choice % LENGTH(kinds)];
  struct spot spot = any_spot(inventor);
  if (kind == GOTO || (kind == THROW && !one_in(inventor, 4))) {
    struct statement *around = wrap_some(inventor, spot, kind == GOTO ? LABELLED : TRY);
    if (!around)
      return false;
    spot = one_in(inventor, 4) ? any_spot(inventor)
                               : any_later_spot(inventor, (struct spot){around->body, 0});
  }
  struct statement *branch = wrap(inventor, spot, IF, 0);
  branch->test = any_test(inventor, spot);
  inventor->spot = (struct spot){branch->body, 0};
  bool has_result = kind == RETURN && spot.block->function->has_result;
  insert(inventor, &(struct spot){branch->body, 0}, kind,
         has_result ? any_value(inventor, spot) : (struct place){0});
  if (!run_model(inventor->program, &inventor->outcome))
    return false;
  unsigned leaks_before = inventor->most_leaks;
  for (unsigned i = 0; i < CLEAN_UPS && inventor->outcome.leaks > leaks_before; i++) {
    inventor->most_leaks = inventor->outcome.leaks - 1;
    if (!attempt(inventor, add_clean_up))
      return false;
  }
  inventor->most_leaks = leaks_before;
  inventor->subject = any_place(inventor, spot);
  if (inventor->subject.variable && one_in(inventor, 2))
    attempt(inventor, use_subject);
  return true;
}

// Makes the operand one of the callee's parameters, and passes the old operand for it.
static void pass_operand(struct inventor *inventor, struct statement *call, struct place *operand) {
  struct function *callee = call->callee;
  enum family family = one_in(inventor, 4) ? NO_FAMILY : operand->variable->holder->family;
  const struct holder *holder = any_holder_of(inventor, family, IS_PARAMETER, 0);
  const struct variable *parameter = new_variable(inventor, holder, callee->body);
  call->from[callee->parameter_count] = *operand;
  call->from[callee->parameter_count].offset = 0;
  callee->parameters[callee->parameter_count++] = parameter;
  if (!holder->family)
    *operand = (struct place){.offset = operand->offset};
  operand->variable = parameter;
}

// Moves a statement into a new function, where later changes add to it.
bool add_helper(struct inventor *inventor) {
  struct program *program = inventor->program;
  struct spot spot = any_spot(inventor);
  if (program->function_count == LENGTH(program->functions) || spot.index == spot.block->count)
    return false;
  struct statement *call = spot.block->statements[spot.index];
  enum statement_kind kind = call->style->kind;
  if (kind == CALL || kind == AIM || kind >= RETURN)
    return false;
  struct function *callee = &program->functions[program->function_count++];
  *callee = (struct function){.heading = any_style(inventor, HEADING)};
  callee->body = new_block(inventor, callee);
  struct spot inside = {callee->body, 0};
  struct statement *moved = insert(inventor, &inside, kind, call->to);
  *moved = *call;
  *call = (struct statement){.style = any_style(inventor, CALL), .callee = callee};
  if (kind <= SELECT && one_in(inventor, 2)) {
    callee->has_result = true;
    call->to = moved->to;
    moved->to = any_cell_of(inventor, new_variable(inventor, inventor->holder, callee->body));
    insert(inventor, &inside, RETURN, moved->to);
  }
  struct place extra = any_place(inventor, spot);
  struct place *operands[] = {&moved->to, &moved->from[0], &moved->from[1], &extra};
  for (size_t i = callee->has_result; i < LENGTH(operands) - one_in(inventor, 2); i++) {
    const struct variable *variable = operands[i]->variable;
    if (variable && callee->parameter_count < MAX_PARAMETERS &&
        !(has_trait(variable, IS_GLOBAL) && one_in(inventor, 2)))
      pass_operand(inventor, call, operands[i]);
  }
  return true;
}

bool add_call(struct inventor *inventor) {
  struct program *program = inventor->program;
  struct spot spot = any_spot(inventor);
  struct function *callee = &program->functions[below(inventor, program->function_count)];
  if (callee == program->functions || callee < spot.block->function)
    return false;
  callee->is_recursive |= callee == spot.block->function;
  struct statement *call = insert(inventor, &spot, CALL, (struct place){0});
  call->callee = callee;
  if (callee->has_result)
    call->to = any_place(inventor, spot);
  for (unsigned i = 0; i < callee->parameter_count; i++)
    call->from[i] = any_place(inventor, spot);
  return true;
}
