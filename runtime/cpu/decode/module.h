// The units of one image, linked.
#ifndef WARPTALLY_CPU_DECODE_MODULE_H
#define WARPTALLY_CPU_DECODE_MODULE_H

#include "cpu/decode/code.h"
#include "cpu/ptx/syntax.h"
#include <pthread.h>

struct unit {
  struct ptx_unit syntax;
  struct names symbols;
};

// A function or a variable. Kernels see a function's address as that of its symbol.
struct symbol {
  const struct ptx_item *item;
  const struct unit *unit;
  uint64_t address;    // Of a global or constant variable that is defined.
  uint64_t allocation; // That holds it.
  bool is_overridden;  // By another unit's definition.
  bool is_address_taken;
  struct program *program; // Of a kernel, once it has been decoded.
};

struct module {
  pthread_mutex_t lock; // Over decoding.
  struct pool pool;
  LIST(struct unit) units;
  LIST(struct symbol *) symbols;
  struct names by_name; // Definitions, visible ones before others of the same name.
  uint32_t constant_bytes;
  bool knows_taken_addresses;
};

static inline bool is_defined_function(const struct symbol *symbol) {
  return symbol->item->function && symbol->item->function->body.length;
}

// Null on failure.
struct program *decode_program(struct module *module, const struct symbol *kernel,
                               char problem[PROBLEM_BYTES]);
void program_free(struct program *program);

#endif
