#include "model.h"

#include "machine.h"

enum { MAX_STEPS = 1200 };

// How a statement ends: normally, or with the kind of a jump.
typedef enum statement_kind flow;
#define ONWARD STATEMENT_KINDS

struct model {
  struct machine machine;
  unsigned steps;
  uint32_t landing;
  unsigned last_copy_aside; // By the machine's `waits`; zero if never in this run.
  bool has_run[LENGTH(((struct program *)0)->statements)];
};

static flow run_block(struct model *model, const struct block *block);

// Addresses are handed out again, so a stale pointer may equal any other.
static struct pointer read_to_compare(struct machine *machine, struct place place) {
  struct pointer pointer = read_place(machine, place);
  demand(machine, !pointer.buffer || pointer.buffer->is_live);
  return pointer;
}

static bool holds(struct machine *machine, const struct test *test) {
  bool result = false;
  if (test->kind == ARE_EQUAL) {
    struct pointer left = read_to_compare(machine, test->left);
    struct pointer right = read_to_compare(machine, test->right);
    result = left.buffer == right.buffer && left.offset == right.offset;
  } else if (test->kind == IS_SET) {
    result = read_place(machine, test->left).buffer;
  } else if (test->kind == IS_TRIP) {
    result = machine->frame->trip == test->number;
  } else {
    unsigned trip = test->kind == INPUT_BIT_OF_TRIP ? machine->frame->trip : 0;
    result = input_bit(machine, test->number + trip);
  }
  return result != test->is_negated;
}

static void pass_argument(struct machine *machine, struct frame *frame,
                          const struct variable *parameter, struct place argument) {
  struct cell *cell = begin_variable(machine, frame, parameter);
  if (has_trait(parameter, IS_INDIRECT))
    aim(machine, parameter->holder, cell, argument);
  else if (parameter->holder->family)
    copy_whole(machine, parameter->holder, cell, argument.variable);
  else
    *cell = (struct cell){true, true, read_place(machine, argument), NULL};
}

static flow run_call(struct model *model, const struct statement *call) {
  struct machine *machine = &model->machine;
  struct frame *caller = machine->frame;
  const struct function *callee = call->callee;
  bool is_recursion = callee == caller->function;
  if (is_recursion && !caller->depth)
    return ONWARD;
  struct frame frame = {.function = callee,
                        .depth = is_recursion ? caller->depth - 1 : RECURSION_DEPTH};
  for (unsigned i = 0; i < callee->parameter_count; i++)
    pass_argument(machine, &frame, callee->parameters[i], call->from[i]);
  machine->frame = &frame;
  flow ending = run_block(model, callee->body);
  for (unsigned i = 0; i < callee->parameter_count; i++)
    end_variable(machine, callee->parameters[i]);
  machine->frame = caller;
  if (ending == THROW) {
    if (call->to.variable)
      own_cells_of(machine, call->to.variable);
    return THROW;
  }
  demand(machine, ending == ONWARD || ending == RETURN);
  if (call->to.variable)
    write_place(machine, call->to, frame.result);
  return ONWARD;
}

static flow run_loop(struct model *model, const struct statement *loop) {
  struct frame *frame = model->machine.frame;
  unsigned outer_trip = frame->trip;
  unsigned trips = loop->number + holds(&model->machine, &loop->test);
  flow ending = ONWARD;
  for (frame->trip = 0; frame->trip < trips && (ending == ONWARD || ending == CONTINUE);
       frame->trip++)
    ending = run_block(model, loop->body);
  frame->trip = outer_trip;
  return ending == BREAK || ending == CONTINUE ? ONWARD : ending;
}

static flow run_compound(struct model *model, const struct statement *statement) {
  struct machine *machine = &model->machine;
  enum statement_kind kind = statement->style->kind;
  if (kind == LOOP)
    return run_loop(model, statement);
  if (kind == IF)
    return run_block(model, holds(machine, &statement->test) ? statement->body : statement->other);
  flow ending = run_block(model, statement->body);
  if (kind == TRY && ending == THROW)
    return run_block(model, statement->other);
  if (kind == LAMBDA || kind == THREAD)
    demand(machine, ending == ONWARD || (ending == THROW && kind == LAMBDA));
  return kind == LABELLED && ending == GOTO ? ONWARD : ending;
}

static void run_move(struct machine *machine, const struct statement *move) {
  const struct variable *to = move->to.variable;
  switch (move->style->kind) {
  case ALLOCATE:
    write_place(machine, move->to, allocate_buffer(machine));
    break;
  case ASSIGN:
    write_place(machine, move->to, read_place(machine, move->from[0]));
    break;
  case SELECT: {
    struct pointer choices[] = {read_place(machine, move->from[1]),
                                read_place(machine, move->from[0])};
    write_place(machine, move->to, choices[holds(machine, &move->test)]);
    break;
  }
  case SWAP: {
    struct pointer first = peek_place(machine, move->to);
    write_place(machine, move->to, peek_place(machine, move->from[0]));
    write_place(machine, move->from[0], first);
    demand(machine, !machine->has_failed && is_lvalue(to) && is_lvalue(move->from[0].variable));
    break;
  }
  case COPY_WHOLE:
    copy_whole(machine, to->holder, cells_of(machine, to), move->from[0].variable);
    break;
  default:
    aim(machine, to->holder, own_cells_of(machine, to), move->from[0]);
  }
}

static void run_access(struct model *model, const struct statement *access) {
  struct machine *machine = &model->machine;
  enum statement_kind kind = access->style->kind;
  struct place place = access->from[0];
  if (kind == USE_BY_HOLDER) {
    demand(machine, place.variable && place.variable->holder->use);
    machine->checksum += scramble(load_word(machine, peek_place(machine, place)));
    return;
  }
  struct pointer pointer = read_place(machine, place);
  if (kind == FREE || kind == FREE_IN_ORDER) {
    free_buffer(machine, pointer, kind == FREE);
  } else if (kind == FILL) {
    struct buffer *buffer = buffer_to_write(machine, pointer);
    buffer->is_filled = demand(machine, !pointer.offset);
    for (unsigned i = 0; i < WORDS; i++)
      buffer->words[i] = repeated(access->number);
  } else if (kind == MIX) {
    uint32_t source = load_word(machine, read_place(machine, access->from[1]));
    uint32_t word = mixed(load_word(machine, pointer), source);
    buffer_to_write(machine, pointer)->words[pointer.offset] = word;
  } else if (kind == COPY_ASIDE) {
    model->landing = load_word(machine, pointer);
    model->last_copy_aside = machine->waits;
  } else {
    machine->checksum += scramble(load_word(machine, pointer));
  }
  if (kind == USE_ASIDE || kind == COPY_ASIDE)
    buffer_of(machine, pointer)->last_read_aside = machine->waits;
}

static flow run_statement(struct model *model, const struct statement *statement) {
  struct machine *machine = &model->machine;
  enum statement_kind kind = statement->style->kind;
  model->has_run[statement - machine->program->statements] = true;
  if (statement->body)
    return run_compound(model, statement);
  if (kind == CALL)
    return run_call(model, statement);
  if (kind < CALL) {
    run_move(machine, statement);
  } else if (kind < RETURN) {
    run_access(model, statement);
  } else if (kind == RETURN) {
    machine->frame->result = read_place(machine, statement->from[0]);
  } else if (kind == COLLECT) {
    demand(machine, model->last_copy_aside && model->last_copy_aside != machine->waits);
    machine->checksum += scramble(model->landing);
  }
  machine->waits += kind == WAIT;
  return kind == RETURN || kind >= BREAK ? kind : ONWARD;
}

static flow run_block(struct model *model, const struct block *block) {
  struct machine *machine = &model->machine;
  const struct program *program = machine->program;
  for (unsigned i = 0; i < program->variable_count; i++)
    if (program->variables[i].block == block)
      begin_variable(machine, machine->frame, &program->variables[i]);
  flow ending = ONWARD;
  for (unsigned i = 0; i < block->count && ending == ONWARD && !machine->has_failed; i++)
    if (demand(machine, ++model->steps <= MAX_STEPS))
      ending = run_statement(model, block->statements[i]);
  for (unsigned i = program->variable_count; i--;)
    if (program->variables[i].block == block)
      end_variable(machine, &program->variables[i]);
  return ending;
}

bool run_model(const struct program *program, struct outcome *outcome) {
  struct model model = {0};
  struct machine *machine = &model.machine;
  machine_start(machine, program);
  for (unsigned run = 0; run < RUNS && !machine->has_failed; run++) {
    struct frame frame = {.function = program->functions};
    machine->frame = &frame;
    machine->inputs = program->inputs[run];
    machine->checksum = 0;
    machine->waits++;
    model.last_copy_aside = 0;
    flow ending = run_block(&model, program->functions->body);
    demand(machine, ending == ONWARD || ending == RETURN || ending == THROW);
    machine->frame = NULL;
    outcome->checksums[run] = machine->checksum;
  }
  for (unsigned i = 0; i < program->statement_count; i++)
    demand(machine, model.has_run[i]);
  outcome->allocations = machine->buffer_count - 1;
  outcome->leaks = machine->live_count;
  return !machine->has_failed;
}
