// Control flow, and the frame of a kernel: its shape, its phases and its result.
#include "inventor.h"

#include <string.h>

static struct statement *invent_list(struct inventor *inventor, unsigned length);

static struct statement **end_of(struct statement **list) {
  while (*list)
    list = &(*list)->next;
  return list;
}

static void append(struct statement **list, struct statement *more) {
  *end_of(list) = more;
}

static struct statement *invent_arm(struct inventor *inventor, struct scope scope) {
  struct scope outer = inventor->scope;
  inventor->scope = scope;
  inventor->scope.depth++;
  struct statement *arm = invent_list(inventor, 1 + up_to(inventor, 2));
  inventor->scope = outer;
  return arm;
}

static struct statement *invent_assignment(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct statement *statement = new_statement(kernel, ASSIGN);
  statement->target = ONE_OF(inventor, DATA_A, DATA_B, SMALL);
  if (statement->target == SMALL) {
    struct expression *source = invent_uniform(inventor);
    source = with(kernel, source, ADD, 1 + up_to(inventor, 5));
    statement->value = with(kernel, source, REMAINDER, SMALL_VALUES);
  } else {
    struct expression *old = with(kernel, variable(inventor, statement->target), MULTIPLY, 33);
    statement->value = binary(kernel, old, ADD, invent_value(inventor));
  }
  return statement;
}

static struct statement *invent_condition(struct inventor *inventor) {
  struct statement *statement = new_statement(inventor->kernel, IF);
  statement->test_count = inventor->kind != NESTED ? ONE_OF(inventor, 1, 1, 1, 1, 1, 2, 2, 3) : 1;
  statement->any_suffices = one_in(inventor, 2);
  for (unsigned i = 0; i < statement->test_count; i++)
    statement->tests[i] = invent_test(inventor);
  return statement;
}

static struct statement *invent_if(struct inventor *inventor) {
  struct statement *statement = invent_condition(inventor);
  statement->arm_count = ONE_OF(inventor, 1, 2);
  struct scope scope = inventor->scope;
  scope.is_whole_block = false;
  for (unsigned i = 0; i < statement->arm_count; i++)
    statement->arms[i] = invent_arm(inventor, scope);
  return statement;
}

// A jump under a condition, at times with an access on the way out.
static struct statement *invent_jump(struct inventor *inventor, enum statement_kind kind) {
  struct statement *statement = invent_condition(inventor);
  statement->arm_count = 1;
  if (one_in(inventor, 3))
    statement->arms[0] = invent_access(inventor);
  append(&statement->arms[0], new_statement(inventor->kernel, kind));
  return statement;
}

static struct statement *invent_switch(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct statement *statement = new_statement(kernel, SWITCH);
  statement->arm_count = 2 + up_to(inventor, MAX_ARMS - 2);
  statement->test_count = 1;
  struct expression *choice = invent_choice(inventor, CASE_VALUES);
  statement->tests[0] = compare(inventor, choice, XOR, 0);
  for (unsigned value = 0; value < CASE_VALUES; value++)
    statement->arm_of_case[value] =
        value < statement->arm_count ? value : up_to(inventor, statement->arm_count - 1);

  struct scope scope = inventor->scope;
  scope.may_break = scope.is_whole_block = false;
  for (unsigned i = 0; i < statement->arm_count; i++) {
    statement->arms[i] = invent_arm(inventor, scope);
    if (inventor->kind == NESTED || !one_in(inventor, 6))
      append(&statement->arms[i], new_statement(kernel, BREAK));
  }
  return statement;
}

static struct statement *invent_loop(struct inventor *inventor) {
  struct scope scope = inventor->scope;
  struct statement *loop = invent_loop_head(inventor, &scope);
  bool has_barrier = inventor->kind == AFFINE && scope.is_whole_block && !inventor->has_returned &&
                     one_in(inventor, 2);
  scope.is_whole_block = has_barrier;
  scope.is_bound_to_barrier |= has_barrier;
  scope.may_break = scope.may_continue = !has_barrier;
  loop->arms[0] = invent_arm(inventor, scope);
  if (has_barrier)
    append(&loop->arms[0], new_statement(inventor->kernel, SYNCHRONIZE));
  return loop;
}

// A callee's accesses suit only the phase that it was made for.
static struct statement *invent_call(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  bool has_room = kernel->callee_count < LENGTH(kernel->callees);
  bool may_reuse = kernel->callee_count > inventor->first_callee;
  if (inventor->scope.in_callee || !(has_room || may_reuse))
    return invent_access(inventor);
  struct statement *call = new_statement(kernel, CALL);
  if (!may_reuse || (has_room && one_in(inventor, 2)))
    kernel->callees[kernel->callee_count++] =
        invent_arm(inventor, (struct scope){.in_callee = true});
  call->callee = kernel->callee_count - 1;
  return call;
}

// Threads leave the kernel only after its last barrier.
static struct statement *invent_unstructured(struct inventor *inventor) {
  const struct scope *scope = &inventor->scope;
  if (scope->may_continue && !one_in(inventor, 4))
    return invent_jump(inventor, scope->may_break && !one_in(inventor, 3) ? BREAK : CONTINUE);
  bool may_return = scope->in_callee || (inventor->is_last_phase && !scope->is_bound_to_barrier);
  if (may_return && one_in(inventor, 2)) {
    inventor->has_returned |= !scope->in_callee;
    return invent_jump(inventor, RETURN);
  }
  return invent_call(inventor);
}

static struct statement *invent_statement(struct inventor *inventor) {
  if (inventor->statements_left-- <= 0)
    return invent_access(inventor);
  if (inventor->kind != NESTED && one_in(inventor, inventor->kind == AFFINE ? 10 : 4))
    return invent_unstructured(inventor);
  if (inventor->kind == AFFINE && inventor->scope.depth < 2 && one_in(inventor, 4))
    return invent_loop(inventor);
  if (inventor->scope.depth == MAX_DEPTH || one_in(inventor, 2))
    return one_in(inventor, 4) ? invent_assignment(inventor) : invent_access(inventor);
  if (one_in(inventor, 8))
    return invent_switch(inventor);
  return one_in(inventor, 2) ? invent_if(inventor) : invent_loop(inventor);
}

static bool loads_shared_word(const struct statement *statement) {
  return statement->kind == LOAD && statement->access.buffer == TILE &&
         statement->access.width == 4;
}

// ptxas would merge the shared loads of two lines if it saw that they read neighbouring words.
static void hide_offset(struct kernel *kernel, struct access *access) {
  struct expression *zero = new_expression(kernel, (struct expression){.kind = ARGUMENT});
  access->index = binary(kernel, access->index, ADD, zero);
}

static struct statement *invent_list(struct inventor *inventor, unsigned length) {
  struct statement *list = NULL;
  bool has_shared_word = false;
  for (unsigned i = 0; i < length && (i == 0 || inventor->statements_left > 0); i++) {
    struct statement *statement = invent_statement(inventor);
    if (inventor->kind != AFFINE && has_shared_word && loads_shared_word(statement))
      hide_offset(inventor->kernel, &statement->access);
    has_shared_word |= loads_shared_word(statement);
    append(&list, statement);
  }
  return list;
}

// Stores or loads the whole tile, 16 bytes at a time.
static struct statement *sweep_tile(struct inventor *inventor, enum statement_kind kind) {
  struct kernel *kernel = inventor->kernel;
  struct expression *step = literal(kernel, volume(kernel->block));
  struct statement *loop =
      new_loop(inventor, variable(inventor, THREAD), kernel->bytes[TILE] / 16, NULL, step);
  struct statement *body = loop->arms[0] = new_statement(kernel, kind);
  body->target = DATA_B;
  body->value = binary(kernel, variable(inventor, DATA_A), ADD, variable(inventor, COUNTER));
  body->access = (struct access){.buffer = TILE, .width = 16, .index = variable(inventor, COUNTER)};
  return loop;
}

static struct statement *store_result(struct inventor *inventor) {
  struct kernel *kernel = inventor->kernel;
  struct statement *store = new_statement(kernel, STORE);
  struct expression *thread = variable(inventor, GLOBAL);
  store->value = binary(kernel, variable(inventor, DATA_A), XOR, variable(inventor, DATA_B));
  store->access = (struct access){
      .buffer = OUTPUT,
      .width = 4,
      .index = with(kernel, thread, ADD, reserve(kernel, OUTPUT, 4, thread->most + 1))};
  return store;
}

static void invent_shapes(struct inventor *inventor) {
  static const struct shape blocks[] = {{32, 1, 1}, {64, 1, 1},  {128, 1, 1}, {256, 1, 1},
                                        {32, 4, 1}, {16, 16, 1}, {8, 8, 1},   {12, 5, 1},
                                        {33, 3, 1}, {4, 4, 4},   {8, 2, 6},   {5, 3, 7}};
  // Rows that are whole warps, and rows that a warp straddles or just misses.
  static const struct shape rows[] = {{32, 8, 1}, {64, 2, 1}, {32, 2, 2}, {96, 1, 1}, {48, 2, 1},
                                      {16, 4, 1}, {24, 3, 2}, {31, 2, 1}, {1, 40, 1}, {80, 1, 1}};
  static const struct shape grids[] = {{1, 1, 1}, {2, 1, 1}, {3, 1, 1},
                                       {5, 1, 1}, {2, 2, 1}, {1, 3, 2}};
  struct kernel *kernel = inventor->kernel;
  kernel->block = blocks[up_to(inventor, LENGTH(blocks) - 1)];
  if (one_in(inventor, 5))
    kernel->block = (struct shape){2 + up_to(inventor, 198), 1, 1};
  if (inventor->kind == AFFINE && one_in(inventor, 2))
    kernel->block = rows[up_to(inventor, LENGTH(rows) - 1)];
  kernel->grid = grids[up_to(inventor, LENGTH(grids) - 1)];
}

// As when the host passes a pointer into an array. Every access stays aligned to its own width.
static uint32_t invent_skew(struct inventor *inventor, enum buffer buffer) {
  const struct kernel *kernel = inventor->kernel;
  unsigned widest = 1;
  for (unsigned i = 0; i < kernel->statement_count; i++) {
    const struct access *access = &kernel->statements[i].access;
    if (access->buffer == buffer && access->width > widest)
      widest = access->width;
  }
  return one_in(inventor, 2) ? 0 : widest * up_to(inventor, MOST_SKEW / widest);
}

static void invent_parameters(struct inventor *inventor) {
  static const char *const types[] = {"int", "int", "int", "u32", "u32", "long", "size_t"};
  struct kernel *kernel = inventor->kernel;
  kernel->position_type = types[up_to(inventor, LENGTH(types) - 1)];
  kernel->skew[INPUT] = invent_skew(inventor, INPUT);
  kernel->skew[OUTPUT] = invent_skew(inventor, OUTPUT);
}

void invent_kernel(struct kernel *kernel, enum kernel_kind kind, uint32_t seed, unsigned number) {
  memset(kernel, 0, sizeof *kernel);
  kernel->number = number;
  kernel->position_type = "int";
  struct inventor inventor = {
      .kernel = kernel, .random = (uint64_t)seed << 32 | number, .kind = kind};
  invent_shapes(&inventor);

  // With a tile, the first phase fills it and the last begins by reading all of it.
  kernel->phase_count = ONE_OF(&inventor, 1, 1, 3, 3, MAX_PHASES);
  bool has_tile = kernel->phase_count > 1;
  if (has_tile)
    reserve(kernel, TILE, 4, ONE_OF(&inventor, 256, 1024, 2048));
  unsigned working_phases = kernel->phase_count - has_tile;
  for (unsigned phase = has_tile; phase < kernel->phase_count; phase++) {
    inventor.is_last_phase = phase + 1 == kernel->phase_count;
    inventor.scope = (struct scope){.is_whole_block = true};
    inventor.settled_bytes = kernel->bytes[TILE];
    inventor.first_callee = kernel->callee_count;
    uint32_t fewest = kind == AFFINE ? 6 : 10; // Unrolling makes more of them.
    inventor.statements_left = (int)((fewest + up_to(&inventor, fewest)) / working_phases);
    if (has_tile && inventor.is_last_phase) {
      kernel->phases[0] = sweep_tile(&inventor, STORE);
      kernel->phases[phase] = sweep_tile(&inventor, LOAD);
    }
    append(&kernel->phases[phase], invent_list(&inventor, inventor.statements_left));
    if (inventor.is_last_phase)
      append(&kernel->phases[phase], store_result(&inventor));
  }
  if (kind == AFFINE)
    invent_parameters(&inventor);
}
