#include "graphs/imports.h"

#include "session/imports.h"
#include <fnmatch.h>
#include <stddef.h>

// How many objects had ever been loaded when all were last found to import none.
static _Atomic unsigned long long clean_loads;
static _Atomic bool has_found;

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = object->dlpi_adds;
  return 1;
}

// Replaces none.
static void *note_if_setter(const char *name) {
  if (!fnmatch("cu*GraphExec*Set*", name, 0) || !fnmatch("cu*GraphExecUpdate*", name, 0) ||
      !fnmatch("cu*GraphNodeSetEnabled", name, 0))
    has_found = true;
  return NULL;
}

bool imports_graph_setter(void) {
  unsigned long long loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  if (!has_found && loads != clean_loads) {
    redirect_imports(note_if_setter);
    clean_loads = loads;
  }
  return has_found;
}
