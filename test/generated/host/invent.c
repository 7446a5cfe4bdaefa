#include "inventor.h"
#include "model.h"

enum { TRIES = 40, FIRST_BUFFERS = 5, ROOM = 8 };

static bool has_room(const struct program *program) {
  for (unsigned i = 0; i < program->block_count; i++)
    if (program->blocks[i].count + ROOM > LENGTH(program->blocks[i].statements))
      return false;
  return program->variable_count + ROOM <= LENGTH(program->variables) &&
         program->statement_count + ROOM <= LENGTH(program->statements) &&
         program->block_count + ROOM <= LENGTH(program->blocks);
}

bool attempt(struct inventor *inventor, change *make) {
  const struct program before = *inventor->program;
  const struct inventor plan = *inventor;
  for (unsigned i = 0; i < TRIES && has_room(&before); i++) {
    if (make(inventor) && run_model(inventor->program, &inventor->outcome) &&
        inventor->outcome.leaks <= plan.most_leaks)
      return true;
    uint64_t random = inventor->random;
    *inventor->program = before;
    *inventor = plan;
    inventor->random = random;
  }
  return false;
}

static change *any_change(struct inventor *inventor) {
  static const struct {
    unsigned weight;
    change *make;
  } changes[] = {{14, add_buffer},   {10, add_access},     {2, add_reallocation},
                 {2, add_successor}, {1, add_cache},       {2, add_implicit_wait},
                 {16, add_alias},    {5, add_whole_alias}, {6, add_move},
                 {3, add_previous},  {6, change_operand},  {12, add_compound},
                 {5, add_jump},      {7, add_helper},      {4, add_call}};
  change *chosen = NULL;
  unsigned total = 0;
  for (size_t i = 0; i < LENGTH(changes); i++)
    if (wins(inventor, changes[i].weight, &total))
      chosen = changes[i].make;
  return chosen;
}

// Half of the aliases take any holder as often as another, so that the rare ones come up too. A new
// buffer is seldom hidden from the start, since no proof would even be tempted by it.
static const struct holder *holder_for(struct inventor *inventor, change *make) {
  const struct holder *holder = &holders[below(inventor, holder_count)];
  if (make == add_alias && !(holder->traits & IS_PARAMETER) && one_in(inventor, 2))
    return holder;
  if (make == add_alias)
    return any_holder(inventor, 0, IS_PARAMETER);
  unsigned hiding = one_in(inventor, 4) ? 0 : NEEDS_BUFFER | IS_GLOBAL;
  return any_holder(inventor, 0, IS_PARAMETER | IS_INDIRECT | hiding);
}

void invent_program(struct program *program, unsigned seed, unsigned changes) {
  struct inventor inventor = {.program = program, .random = (uint64_t)seed << 32};
  *program = (struct program){.function_count = 1};
  // Each bit is seen both ways. The top one is always set, which no compiler can know.
  for (unsigned run = 0; run < RUNS; run++)
    program->inputs[run] =
        (run % 2 ? ~program->inputs[run - 1] : next_random(&inventor.random)) | 1U << 31;
  program->functions->heading = any_style(&inventor, HEADING);
  program->functions->body = new_block(&inventor, program->functions);
  for (unsigned i = 0; i < changes; i++) {
    change *make = i < FIRST_BUFFERS ? add_buffer : any_change(&inventor);
    inventor.holder = holder_for(&inventor, make);
    inventor.statement_choice = next_random(&inventor.random);
    inventor.test_choice = next_random(&inventor.random);
    bool may_leak = make == add_cache || one_in(&inventor, make == add_jump ? 3 : 16);
    inventor.most_leaks = inventor.outcome.leaks + (may_leak ? 2 * RUNS : 0);
    attempt(&inventor, make);
  }
}
