// The loaded objects' calls to functions of other objects: which they are, and where they go.
#ifndef WARPTALLY_SESSION_IMPORTS_H
#define WARPTALLY_SESSION_IMPORTS_H

#include <link.h>

static inline void *loaded_at(const struct dl_phdr_info *object, ElfW(Addr) address) {
  return (void *)(object->dlpi_addr + address); // NOLINT(performance-no-int-to-ptr)
}

// `slot` is where the object keeps the function's address, less its base.
typedef void import_visitor(const char *name, ElfW(Addr) slot, void *data);
void visit_imports(const struct dl_phdr_info *object, import_visitor *visit, void *data);

// `replacement_for` gives null for a function that is to stay. Call from a constructor, when no
// object is half loaded.
void redirect_imports(void *(*replacement_for)(const char *name));

#endif
