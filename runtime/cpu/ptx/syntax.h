// PTX as it is written. A program carries far more functions than it runs, so a unit is read with
// their bodies left as text, and each body is read when it is needed.
#ifndef WARPTALLY_CPU_PTX_SYNTAX_H
#define WARPTALLY_CPU_PTX_SYNTAX_H

#include "abi/abi.h"
#include "cpu/ptx/lexer.h"

enum linkage { LINKAGE_INTERNAL, LINKAGE_EXTERN, LINKAGE_VISIBLE, LINKAGE_WEAK };

// An address within a variable's first value.
struct ptx_relocation {
  uint32_t offset;
  uint32_t bytes;
  uint32_t shift; // A packed struct gives an address byte by byte.
  struct span symbol;
  uint64_t addend;
};

struct ptx_variable {
  struct span name;
  enum space space;
  enum type type;
  uint32_t alignment;
  uint64_t bytes;
  uint32_t range; // Of registers, as the 8 in %r<8>.
  LIST(uint8_t) initial;
  LIST(struct ptx_relocation) relocations;
};

struct ptx_function {
  struct span name;
  bool is_kernel;
  LIST(struct ptx_variable) results;
  LIST(struct ptx_variable) parameters;
  struct span body; // Empty for a declaration.
  struct wt_dim3 max_block;
  struct wt_dim3 required_block;
  bool needs_cluster;
};

// Something that a unit declares: a variable, a function, or another name for a function.
struct ptx_item {
  struct span name;
  enum linkage linkage;
  struct ptx_variable *variable;
  struct ptx_function *function;
  struct span alias_of;
};

struct ptx_unit {
  const char *text;
  uint32_t architecture;
  LIST(struct ptx_item) items;
  struct names files; // Their names, by their numbers as written.
};

void ptx_read_unit(struct pool *pool, struct span text, struct ptx_unit *unit);

// Reads what all variables of a declaration share, from after its state space; then each variable.
struct ptx_variable ptx_read_attributes(struct lexer *lexer, enum space space);
void ptx_read_declarator(struct lexer *lexer, struct ptx_variable *variable);

enum operand_form { FORM_LITERAL, FORM_NAME, FORM_ADDRESS, FORM_LIST, FORM_PAIR };

struct ptx_operand {
  enum operand_form form;
  bool is_negated;        // As in !p.
  struct span name;       // Empty in an absolute address.
  struct span component;  // As the x in %tid.x.
  struct literal literal; // Or what is added to the name.
  LIST(struct ptx_operand) items;
};

enum local_kind { LOCAL_VARIABLE, LOCAL_KERNEL_PARAMETER, LOCAL_LABEL, LOCAL_TARGETS };

// A name that a body declares.
struct ptx_local {
  enum local_kind kind;
  struct ptx_variable variable;
  uint32_t instruction; // That a label stands before.
  LIST(struct span) targets;
  // The decoder's: the virtual register, or the variable's address.
  bool is_placed;
  uint64_t place;
};

struct ptx_scope {
  struct ptx_scope *parent;
  struct names locals;
  struct names ranges; // Of registers, by their common prefix.
};

struct ptx_instruction {
  struct span opcode;
  struct span spelling; // With its modifiers.
  LIST(struct span) modifiers;
  LIST(struct ptx_operand) operands;
  struct ptx_operand *guard;
  struct ptx_scope *scope;
  const char *file; // Null if there are no line tables.
  uint32_t line;
  uint32_t used_bytes; // A mask, for a load that the compiler made wider than the source's.
};

struct ptx_body {
  struct ptx_scope *scope; // That of the parameters.
  const char *file;
  LIST(struct ptx_instruction) instructions;
};

void ptx_read_body(struct pool *pool, const struct ptx_unit *unit,
                   const struct ptx_function *function, struct ptx_body *body);

// Null if no scope around this one declares the name.
struct ptx_local *ptx_find_local(struct pool *pool, struct ptx_scope *scope, struct span name);

#endif
