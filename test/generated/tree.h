// A generated kernel, as the inventor builds it, the model runs it and the printer writes it.
#ifndef WARPTALLY_GENERATED_TREE_H
#define WARPTALLY_GENERATED_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { WARP = 32, MAX_DEPTH = 3, MAX_PHASES = 4, MAX_ARMS = 4, MAX_TESTS = 3, CASE_VALUES = 6 };

// Every kernel has nested branches, switches and loops. An unstructured one also has break,
// continue, return, && and ||, fall-through and calls. So has an affine one, whose addresses, loops
// and conditions are those of everyday code, and which the optimiser may rearrange as it likes.
enum kernel_kind { NESTED, UNSTRUCTURED, AFFINE, KERNEL_KINDS };

enum variable {
  THREAD_X,
  THREAD_Y,
  THREAD_Z,
  BLOCK,  // the block's number in the grid
  THREAD, // the thread's number in its block
  GLOBAL, // and in the grid
  COLUMN, // its place in the grid along x
  ROW,    // and along y
  WIDTH,  // of a block
  BLOCK_THREADS,
  GRID_THREADS,
  DATA_A, // these two gather all that a thread loads and computes
  DATA_B,
  SMALL,   // given small values that are often uniform, though not always by all lanes
  COUNTER, // of the outermost loop
  SECOND_COUNTER,
  THIRD_COUNTER,
};
enum { VARIABLES = COUNTER + MAX_DEPTH, SMALL_VALUES = 8 };

enum expression_kind {
  LITERAL,
  ARGUMENT, // a constant that the compiler cannot see
  VARIABLE,
  FUNCTION,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  AND,
  XOR,
  SHIFT_RIGHT,
  LESS,
  AT_LEAST,
  EQUAL,
  UNEQUAL
};

struct expression {
  enum expression_kind kind;
  uint32_t value; // the constant, or which variable or function
  uint32_t most;  // no thread ever gets more
  struct expression *left, *right;
};

// The functions of arithmetic.h.
enum { FUNCTIONS = 10 };
extern const struct function {
  const char *name;
  uint32_t (*apply)(uint32_t, uint32_t);
} functions[FUNCTIONS];

// One branch. Its condition holds the constant `bound`, on which the outcome always depends.
struct test {
  struct expression *condition, *bound;
  unsigned ways_taken; // by the model, a bit for each
};

enum buffer { INPUT, OUTPUT, TILE, BUFFERS };
enum { MOST_SKEW = 128 };
// Lanes may share the word of an update before ATOMIC_EXCHANGE, since their order cannot matter.
enum update {
  ATOMIC_ADD,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_EXCHANGE
};

struct access {
  enum buffer buffer;
  unsigned width;
  struct expression *index; // in elements of that width
  enum update update;
  bool keeps_old_value;
};

enum statement_kind {
  ASSIGN,
  LOAD,
  STORE,
  ATOMIC,
  IF,
  SWITCH,
  FOR,
  DO,
  BREAK,
  CONTINUE,
  RETURN,
  CALL,
  SYNCHRONIZE // orders no accesses, so only the device needs to wait
};

struct counts {
  uint64_t requests, lanes, transactions, ideal_transactions;
  uint64_t executions, divergent;
};

struct statement {
  enum statement_kind kind;
  struct statement *next;
  enum variable target;     // what is assigned, loaded into or counted with
  struct expression *value; // what is assigned or stored, or where a counter starts
  struct access access;
  // Several tests are joined by || or by &&. A switch has one, which gives the case.
  struct test tests[MAX_TESTS];
  unsigned test_count;
  bool any_suffices;
  struct expression *advanced; // a counter's next value
  // Then and else, the body of a loop, or the arms of a switch, of which the last is the default.
  struct statement *arms[MAX_ARMS];
  unsigned arm_count;
  unsigned arm_of_case[CASE_VALUES];
  unsigned callee;

  struct counts counts; // by the model
  unsigned line;        // by the printer
};

struct shape {
  unsigned x, y, z;
};

struct kernel {
  unsigned number;
  struct shape grid, block;
  const char *position_type;
  uint32_t bytes[BUFFERS];
  uint32_t skew[BUFFERS]; // the bytes by which the kernel's pointer is past a well-aligned one
  struct statement *phases[MAX_PHASES]; // with a barrier between each two
  unsigned phase_count;
  struct statement *callees[4];
  unsigned callee_count;

  struct statement statements[256];
  unsigned statement_count;
  struct expression expressions[8192];
  unsigned expression_count;
};

static inline unsigned volume(struct shape shape) {
  return shape.x * shape.y * shape.z;
}

static inline bool is_access(const struct statement *statement) {
  return statement->kind == LOAD || statement->kind == STORE || statement->kind == ATOMIC;
}

struct statement *new_statement(struct kernel *kernel, enum statement_kind kind);
struct expression *new_expression(struct kernel *kernel, struct expression contents);
struct expression *literal(struct kernel *kernel, uint32_t value);
// A subtraction must not go below zero, and a divisor must be a literal.
struct expression *binary(struct kernel *kernel, struct expression *left, enum expression_kind kind,
                          struct expression *right);
// The same with a literal on the right. Leaves out an operation that would change nothing.
struct expression *with(struct kernel *kernel, struct expression *left, enum expression_kind kind,
                        uint32_t right);

#endif
