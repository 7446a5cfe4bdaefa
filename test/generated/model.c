#include "model.h"

#include "arithmetic.h"
#include "request.h"
#include <stdlib.h>
#include <string.h>

typedef uint32_t thread_state[VARIABLES];

struct warp {
  struct kernel *kernel;
  uint8_t *const *memory;
  thread_state *lanes;
  // Lanes that wait for the end of the innermost loop or switch, and for the next iteration.
  uint32_t broken, continued;
};

static uint32_t run_list(struct warp *warp, struct statement *list, uint32_t mask);

// Takes the lowest lane out of the mask.
static unsigned next_lane(uint32_t *mask) {
  unsigned lane = __builtin_ctz(*mask);
  *mask &= *mask - 1;
  return lane;
}

static uint32_t evaluate(const struct expression *expression, const thread_state thread) {
  if (!expression->left)
    return expression->kind == VARIABLE ? thread[expression->value] : expression->value;
  uint32_t left = evaluate(expression->left, thread);
  uint32_t right = evaluate(expression->right, thread);
  if (right == 0 && (expression->kind == DIVIDE || expression->kind == REMAINDER))
    abort();
  switch (expression->kind) {
  case ADD:
    return left + right;
  case SUBTRACT:
    return left - right;
  case MULTIPLY:
    return left * right;
  case DIVIDE:
    return left / right;
  case REMAINDER:
    return left % right;
  case AND:
    return left & right;
  case XOR:
    return left ^ right;
  case SHIFT_RIGHT:
    return left >> right;
  case LESS:
    return left < right;
  case AT_LEAST:
    return left >= right;
  case EQUAL:
    return left == right;
  case UNEQUAL:
    return left != right;
  default:
    return functions[expression->value].apply(left, right);
  }
}

static uint32_t load(const uint8_t *from, unsigned width) {
  uint32_t words[4] = {0};
  memcpy(words, from, width);
  uint32_t sum = 0;
  for (unsigned i = 0; i < LENGTH(words); i++)
    sum += words[i] * weight_of_word(i);
  return sum;
}

static void store(uint8_t *to, unsigned width, uint32_t value) {
  uint32_t words[4];
  for (unsigned i = 0; i < LENGTH(words); i++)
    words[i] = stored_word(value, i);
  memcpy(to, words, width);
}

static void update(uint8_t *at, const struct access *access, uint32_t value) {
  uint64_t old = 0;
  uint64_t operand = 0;
  memcpy(&old, at, access->width);
  store((uint8_t *)&operand, access->width, value);
  const uint64_t results[] = {[ATOMIC_ADD] = old + operand,
                              [ATOMIC_MIN] = old < operand ? old : operand,
                              [ATOMIC_MAX] = old > operand ? old : operand,
                              [ATOMIC_AND] = old & operand,
                              [ATOMIC_OR] = old | operand,
                              [ATOMIC_XOR] = old ^ operand,
                              [ATOMIC_EXCHANGE] = operand};
  memcpy(at, &results[access->update], access->width);
}

static void run_access(struct warp *warp, struct statement *statement, uint32_t mask) {
  const struct access *access = &statement->access;
  struct request request = {.mask = mask, .width = access->width};
  while (mask) {
    unsigned lane = next_lane(&mask);
    uint32_t *thread = warp->lanes[lane];
    request.addresses[lane] = evaluate(access->index, thread) * access->width;
    uint8_t *at = warp->memory[access->buffer] + request.addresses[lane];
    uint32_t old = load(at, access->width);
    if (statement->kind == STORE)
      store(at, access->width, evaluate(statement->value, thread));
    if (statement->kind == ATOMIC)
      update(at, access, evaluate(statement->value, thread));
    if (statement->kind == LOAD || access->keeps_old_value)
      thread[statement->target] = gather(thread[statement->target], old);
  }
  if (access->buffer == TILE && statement->kind == ATOMIC)
    count_shared_atomic(&request, access->update == ATOMIC_EXCHANGE, &statement->counts);
  else if (access->buffer == TILE)
    count_shared(&request, statement->kind == LOAD, &statement->counts);
  else
    count_global(&request, &statement->counts);
}

static void assign(struct warp *warp, enum variable target, const struct expression *value,
                   uint32_t mask) {
  while (mask) {
    uint32_t *thread = warp->lanes[next_lane(&mask)];
    thread[target] = evaluate(value, thread);
  }
}

// Sorts the lanes by the way that they go.
static void branch(struct warp *warp, struct statement *statement, struct test *test, uint32_t mask,
                   uint32_t ways[MAX_ARMS]) {
  unsigned taken = 0;
  while (mask) {
    unsigned lane = next_lane(&mask);
    uint32_t way = evaluate(test->condition, warp->lanes[lane]);
    if (statement->kind == SWITCH)
      way = statement->arm_of_case[way];
    ways[way] |= 1U << lane;
    taken |= 1U << way;
  }
  test->ways_taken |= taken;
  statement->counts.executions += taken != 0;
  statement->counts.divergent += __builtin_popcount(taken) > 1;
}

// Returns the lanes for which the statement's condition holds.
static uint32_t decide(struct warp *warp, struct statement *statement, uint32_t mask) {
  uint32_t undecided = mask;
  for (unsigned i = 0; i < statement->test_count; i++) {
    uint32_t ways[MAX_ARMS] = {0};
    branch(warp, statement, &statement->tests[i], undecided, ways);
    undecided = ways[!statement->any_suffices];
  }
  return statement->any_suffices ? mask & ~undecided : undecided;
}

static uint32_t run_if(struct warp *warp, struct statement *statement, uint32_t mask) {
  uint32_t chosen = decide(warp, statement, mask);
  uint32_t through = run_list(warp, statement->arms[0], chosen);
  return through | run_list(warp, statement->arms[1], mask & ~chosen);
}

static uint32_t run_switch(struct warp *warp, struct statement *statement, uint32_t mask) {
  uint32_t ways[MAX_ARMS] = {0};
  branch(warp, statement, &statement->tests[0], mask, ways);
  struct warp inside = *warp;
  inside.broken = 0;
  uint32_t falling = 0;
  for (unsigned i = 0; i < statement->arm_count; i++)
    falling = run_list(&inside, statement->arms[i], falling | ways[i]);
  warp->continued = inside.continued;
  return falling | inside.broken;
}

static uint32_t run_loop(struct warp *warp, struct statement *loop, uint32_t mask) {
  struct warp inside = *warp;
  inside.broken = 0;
  assign(warp, loop->target, loop->value, mask);
  uint32_t running = loop->kind == DO ? mask : decide(warp, loop, mask);
  uint32_t finished = mask & ~running;
  while (running) {
    inside.continued = 0;
    uint32_t at_end = run_list(&inside, loop->arms[0], running);
    at_end |= inside.continued;
    assign(warp, loop->target, loop->advanced, at_end);
    running = decide(warp, loop, at_end);
    finished |= at_end & ~running;
  }
  return finished | inside.broken;
}

// A callee works on copies of the variables, and its result replaces the first.
static void run_call(const struct warp *warp, const struct statement *call, uint32_t mask) {
  thread_state copies[WARP];
  memcpy(copies, warp->lanes, sizeof copies);
  for (unsigned lane = 0; lane < WARP; lane++)
    copies[lane][SMALL] = copies[lane][BLOCK] % SMALL_VALUES;
  struct warp inside = *warp;
  inside.lanes = copies;
  run_list(&inside, warp->kernel->callees[call->callee], mask);
  while (mask) {
    unsigned lane = next_lane(&mask);
    warp->lanes[lane][DATA_A] = gather(copies[lane][DATA_A], copies[lane][DATA_B]);
  }
}

// Returns the lanes that go on to the next statement.
static uint32_t run_statement(struct warp *warp, struct statement *statement, uint32_t mask) {
  switch (statement->kind) {
  case IF:
    return run_if(warp, statement, mask);
  case SWITCH:
    return run_switch(warp, statement, mask);
  case FOR:
  case DO:
    return run_loop(warp, statement, mask);
  case BREAK:
    warp->broken |= mask;
    return 0;
  case CONTINUE:
    warp->continued |= mask;
    return 0;
  case RETURN:
    return 0;
  case CALL:
    run_call(warp, statement, mask);
    return mask;
  case ASSIGN:
    assign(warp, statement->target, statement->value, mask);
    return mask;
  default:
    run_access(warp, statement, mask);
    return mask;
  }
}

static uint32_t run_list(struct warp *warp, struct statement *list, uint32_t mask) {
  for (; list && mask; list = list->next)
    mask = run_statement(warp, list, mask);
  return mask;
}

static void start_thread(thread_state state, struct shape shape, unsigned block, unsigned thread) {
  state[THREAD_X] = thread % shape.x;
  state[THREAD_Y] = thread / shape.x % shape.y;
  state[THREAD_Z] = thread / shape.x / shape.y;
  state[BLOCK] = block;
  state[THREAD] = thread;
  state[GLOBAL] = block * volume(shape) + thread;
  state[DATA_A] = initial_word(state[GLOBAL]);
  state[DATA_B] = initial_word(block);
  state[SMALL] = block % SMALL_VALUES;
}

static void run_block(struct kernel *kernel, uint8_t *const *memory, unsigned block) {
  thread_state threads[1024] = {0};
  unsigned count = volume(kernel->block);
  for (unsigned thread = 0; thread < count; thread++)
    start_thread(threads[thread], kernel->block, block, thread);
  for (unsigned phase = 0; phase < kernel->phase_count; phase++) {
    for (unsigned first = 0; first < count; first += WARP) {
      struct warp warp = {.kernel = kernel, .memory = memory, .lanes = &threads[first]};
      run_list(&warp, kernel->phases[phase],
               count - first < WARP ? (1U << (count - first)) - 1 : UINT32_MAX);
    }
  }
}

bool run_model(struct kernel *kernel) {
  size_t global_bytes = kernel->bytes[OUTPUT] > INPUT_BYTES ? kernel->bytes[OUTPUT] : INPUT_BYTES;
  uint8_t *bytes = malloc(2 * global_bytes + kernel->bytes[TILE]);
  if (!bytes)
    return false;
  uint8_t *const memory[BUFFERS] = {
      [INPUT] = bytes, [OUTPUT] = bytes + global_bytes, [TILE] = bytes + 2 * global_bytes};
  for (size_t i = 0; i < global_bytes / 4; i++)
    store(memory[INPUT] + 4 * i, 4, initial_word(i));
  memcpy(memory[OUTPUT], memory[INPUT], global_bytes);
  for (unsigned block = 0; block < volume(kernel->grid); block++)
    run_block(kernel, memory, block);
  free(bytes);
  return true;
}
