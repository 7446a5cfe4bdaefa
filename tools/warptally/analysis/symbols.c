// Names for the kernels that the pass never saw.
#include "analysis/steps.h"

#include <libiberty/demangle.h>
#include <string.h>

// A symbol can refer back to its own parts, and so double its name every few bytes.
enum { MOST_GROWTH = 64 };

struct name {
  char *text;
  size_t length;
  size_t limit;
  jmp_buf is_full;
};

static void add_piece(const char *piece, size_t length, void *state) {
  struct name *name = state;
  if (length > name->limit - name->length)
    longjmp(name->is_full, 1); // This form of the demangler holds nothing but its stack.
  memcpy(name->text + name->length, piece, length);
  name->length += length;
}

enum outcome { DEMANGLED, NOT_MANGLED, TOO_LONG };

static enum outcome fill_name(struct name *name, const char *symbol, int options) {
  name->length = 0;
  if (setjmp(name->is_full))
    return TOO_LONG;
  return cplus_demangle_v3_callback(symbol, options, add_piece, name) ? DEMANGLED : NOT_MANGLED;
}

// The demangler searches a pack expansion before it writes any of it, so the name's limit would
// come too late. With a qualifier or an operator in its place, the same parts are written at once.
static const char *without_packs(struct arena *arena, const char *symbol) {
  char *plain = arena_string(arena, symbol);
  for (char *at = plain; *at; at++) {
    bool is_type = !strncmp(at, "Dp", 2);
    if (is_type || !strncmp(at, "sp", 2) || !strncmp(at, "sZ", 2)) {
      at[0] = is_type ? 'r' : 'n';
      at[1] = is_type ? 'V' : 'g';
    }
  }
  return plain;
}

static const char *demangle(struct arena *arena, const char *symbol, int options) {
  struct arena scratch = arena_beside(arena);
  struct name name = {.limit = MOST_GROWTH * strlen(symbol)};
  name.text = ARENA_NEW(&scratch, char, name.limit);
  const char *result = symbol;
  if (fill_name(&name, without_packs(&scratch, symbol), options) != TOO_LONG &&
      fill_name(&name, symbol, options) == DEMANGLED)
    result = arena_printf(arena, "%.*s", (int)name.length, name.text);
  arena_release(&scratch);
  return result;
}

const struct profile_kernel *kernel_from_symbol(struct builder *builder, const char *symbol) {
  bool is_new = false;
  struct profile_kernel *kernel = map_item(builder->arena, &builder->names,
                                           key_of_pointer(symbol).text, sizeof *kernel, &is_new);
  if (is_new)
    *kernel = (struct profile_kernel){.symbol = symbol,
                                      .name = demangle(builder->arena, symbol, DMGL_NO_OPTS),
                                      .signature = demangle(builder->arena, symbol, DMGL_PARAMS)};
  return kernel;
}
