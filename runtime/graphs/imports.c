#include "graphs/imports.h"

#include <fnmatch.h>
#include <link.h>
#include <string.h>

// The number of objects that had been loaded when all were last found to import none.
static _Atomic unsigned long long clean_loads;

struct scan {
  unsigned long long loads;
  bool has_found;
};

static bool is_setter(const char *name) {
  return !fnmatch("cu*GraphExec*Set*", name, 0) || !fnmatch("cu*GraphExecUpdate*", name, 0) ||
         !fnmatch("cu*GraphNodeSetEnabled", name, 0);
}

// The loader has made most of a dynamic section's addresses absolute, but not a read-only one's.
static const void *at(const struct dl_phdr_info *object, ElfW(Addr) address) {
  const void *pointer = NULL;
  address += address < object->dlpi_addr ? object->dlpi_addr : 0;
  memcpy((void *)&pointer, &address, sizeof pointer);
  return pointer;
}

static const void *dynamic_entry(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
      continue;
    for (const ElfW(Dyn) *entry = at(object, object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
         entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == tag)
        return at(object, entry->d_un.d_ptr);
  }
  return NULL;
}

// The older hash table gives the number of symbols. In GNU's, the last chain ends with them.
static size_t symbol_count(const struct dl_phdr_info *object) {
  const ElfW(Word) *table = dynamic_entry(object, DT_HASH);
  if (table)
    return table[1];
  table = dynamic_entry(object, DT_GNU_HASH);
  if (!table)
    return 0;
  const ElfW(Word) *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
  size_t last = 0;
  for (size_t i = 0; i < table[0]; i++)
    if (buckets[i] > last)
      last = buckets[i];
  if (!last)
    return table[1];
  while (!(buckets[table[0] + last - table[1]] & 1))
    last++;
  return last + 1;
}

static int scan_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct scan *scan = data;
  scan->loads = object->dlpi_adds;
  if (scan->loads == clean_loads)
    return 1;
  const ElfW(Sym) *symbols = dynamic_entry(object, DT_SYMTAB);
  const char *names = dynamic_entry(object, DT_STRTAB);
  size_t count = symbols && names ? symbol_count(object) : 0;
  for (size_t i = 0; i < count && !scan->has_found; i++)
    scan->has_found = symbols[i].st_shndx == SHN_UNDEF && is_setter(names + symbols[i].st_name);
  return scan->has_found;
}

bool imports_graph_setter(void) {
  struct scan scan = {0};
  dl_iterate_phdr(scan_object, &scan);
  if (!scan.has_found)
    clean_loads = scan.loads;
  return scan.has_found;
}
