// A host program as a tree. All it does is to allocate small buffers, move their pointers about,
// and add what it reads through them to a checksum.
#ifndef WARPTALLY_GENERATED_HOST_PROGRAM_H
#define WARPTALLY_GENERATED_HOST_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/harness.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { MAX_CELLS = 3, MAX_PARAMETERS = 3, RECURSION_DEPTH = 2 };

// Variables of one family can be copied whole, or passed for one another.
enum family { NO_FAMILY, PAIR, TRIO, ROW };

enum holder_trait {
  STARTS_NULL = 1 << 0,
  IS_GLOBAL = 1 << 1,   // It keeps its pointer from one run to the next.
  HAS_FIELDS = 1 << 2,  // Its index must be a constant.
  IS_INDIRECT = 1 << 3, // It stands for the cells that it was aimed at.
  IS_PARAMETER = 1 << 4,
  NEEDS_BUFFER = 1 << 5, // It takes no null or stale pointer.
  ALLOCATES_AT_START = 1 << 6,
  FREES_ON_WRITE = 1 << 7,
  FREES_AT_END = 1 << 8,
  USES_AT_END = 1 << 9,
};

// A kind of variable: anything that holds pointers, each in a cell. In its texts, @ is the
// variable's name, # a cell's index and $ a pointer. A global one with no declaration exists once.
struct holder {
  unsigned weight;
  unsigned traits;
  const char *declaration;
  const char *read;  // Null if the host cannot get the pointer back.
  const char *write; // Null if `read` is an lvalue.
  const char *use;   // Optional: a way of its own to add the word pointed at to the checksum.
  const char *aim; // Makes an indirect one stand for the lvalue $, or passes that for a parameter.
  const char *end;
  unsigned last_cell;
  enum family family;
  const char *whole;
};

struct variable {
  const struct holder *holder;
  const struct block *block; // Null for a global one.
  const struct function *function;
};

enum index_kind { CONSTANT_INDEX, COUNTER_INDEX, INPUT_INDEX };

struct place {
  const struct variable *variable; // If null, this is the null pointer.
  enum index_kind index_kind;
  unsigned index; // Or the input's bit.
  int offset;     // In words; it is added to what is read.
};

enum test_kind { INPUT_BIT, INPUT_BIT_OF_TRIP, IS_TRIP, IS_SET, ARE_EQUAL };

struct test {
  enum test_kind kind;
  bool is_negated;
  unsigned number;
  struct place left, right;
};

enum statement_kind {
  // These write `to`.
  ALLOCATE,
  ASSIGN,
  SELECT,
  SWAP,
  COPY_WHOLE,
  AIM,
  CALL,
  // These read `from[0]`, and MIX `from[1]` too.
  FREE,
  FREE_IN_ORDER, // Without a wait.
  FILL,
  MIX,
  USE,
  USE_BY_HOLDER,
  USE_ASIDE,  // On the non-blocking stream.
  COPY_ASIDE, // Likewise, to pinned memory.
  RETURN,
  // These have no operand.
  COLLECT, // Reads that pinned memory.
  WAIT,
  RUN_OUT, // An allocation that fails.
  BREAK,
  CONTINUE,
  GOTO,
  THROW,
  // These have a body, and the last two another.
  SCOPE,
  LABELLED, // A GOTO goes to its end.
  LOOP,
  LAMBDA,
  THREAD,
  IF,
  TRY,
  // Not a statement, but it has styles too: what precedes a function's type.
  HEADING,
  STATEMENT_KINDS,
};

// One way to write a kind of statement; styles.c says what stands for what.
struct style {
  enum statement_kind kind;
  unsigned weight;
  const char *text;
  const char *closing;
};

struct statement {
  const struct style *style;
  struct place to, from[MAX_PARAMETERS];
  struct test test;
  unsigned number; // A FILL's byte, or a LOOP's trips; it makes one more if its test holds.
  struct block *body, *other;
  struct function *callee;
};

struct block {
  struct function *function;
  unsigned count;
  struct statement *statements[64];
};

struct function {
  const struct style *heading;
  struct block *body;
  bool has_result, is_recursive;
  unsigned parameter_count;
  const struct variable *parameters[MAX_PARAMETERS];
};

// Its parts point only at one another, so assigning a copy back undoes any change. The first
// function is the entry, and a function calls only itself and later ones.
struct program {
  unsigned inputs[RUNS];
  unsigned variable_count, statement_count, block_count, function_count;
  struct variable variables[48];
  struct statement statements[128];
  struct block blocks[40];
  struct function functions[6];
};

extern const struct holder holders[];
extern const size_t holder_count;
extern const struct style styles[];
extern const size_t style_count;

static inline bool has_trait(const struct variable *variable, enum holder_trait trait) {
  return variable->holder->traits & trait;
}

static inline bool is_lvalue(const struct variable *variable) {
  return variable->holder->read && !variable->holder->write;
}

#endif
