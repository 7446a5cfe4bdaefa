// Tables of functions from a library that is opened at run time. Given a list FUNCTIONS(X):
//
//   struct table { FUNCTIONS(FUNCTION_MEMBER) } table;
//   struct function_slot slots[] = {FUNCTIONS(SLOT)};  // with SLOT(name) FUNCTION_SLOT(table,
//   name)
#ifndef WARPTALLY_SUPPORT_FUNCTION_TABLE_H
#define WARPTALLY_SUPPORT_FUNCTION_TABLE_H

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

struct function_slot {
  const char *symbol;
  void *member;
};

// NVIDIA's headers rename functions with macros, as cuMemAlloc to cuMemAlloc_v2. The name is
// expanded before it is quoted, so the symbol that is looked up is the one that the prototype
// describes.
#define FUNCTION_SYMBOL(name) #name
#define FUNCTION_MEMBER(name) __typeof__(name) *(name);
#define FUNCTION_SLOT(table, name) {FUNCTION_SYMBOL(name), (void *)&(table).name},

// Returns null, or the first symbol that `find` does not find in the library.
static inline const char *fill_function_table_with(void *(*find)(void *, const char *),
                                                   void *library, const struct function_slot *slots,
                                                   size_t count) {
  for (size_t i = 0; i < count; i++) {
    void *function = find(library, slots[i].symbol);
    if (!function)
      return slots[i].symbol;
    memcpy(slots[i].member, (void *)&function, sizeof function);
  }
  return NULL;
}

// The same for a handle from dlopen.
static inline const char *fill_function_table(void *library, const struct function_slot *slots,
                                              size_t count) {
  return fill_function_table_with(dlsym, library, slots, count);
}

#endif
