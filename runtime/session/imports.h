// Changes where the loaded objects' calls to a function of another object go.
#ifndef WARPTALLY_SESSION_IMPORTS_H
#define WARPTALLY_SESSION_IMPORTS_H

#include <link.h>

static inline void *loaded_at(const struct dl_phdr_info *object, ElfW(Addr) address) {
  return (void *)(object->dlpi_addr + address); // NOLINT(performance-no-int-to-ptr)
}

// `replacement_for` gives null for a function that is to stay. Call from a constructor, when no
// object is half loaded.
void redirect_imports(void *(*replacement_for)(const char *name));

#endif
