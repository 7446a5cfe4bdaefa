#include "session/imports.h"

#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
enum { CALL_RELOCATION = R_AARCH64_JUMP_SLOT, ADDRESS_RELOCATION = R_AARCH64_GLOB_DAT };
#else
enum { CALL_RELOCATION = R_X86_64_JUMP_SLOT, ADDRESS_RELOCATION = R_X86_64_GLOB_DAT };
#endif

struct search {
  import_visitor *visit;
  void *data;
  const struct dl_phdr_info *object;
  const Elf64_Dyn *dynamic;
};

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *object, Elf64_Word type) {
  for (size_t i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == type)
      return &object->dlpi_phdr[i];
  return NULL;
}

static Elf64_Xword value_of(const struct search *search, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = search->dynamic; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

// The loader adds the object's base to these addresses, unless they are read-only.
static const void *table_of(const struct search *search, Elf64_Sxword tag) {
  Elf64_Addr address = value_of(search, tag);
  Elf64_Addr base = search->object->dlpi_addr;
  return address ? loaded_at(search->object, address >= base ? address - base : address) : NULL;
}

// The loader has made the whole pages of one segment read-only.
static void store(const struct dl_phdr_info *object, Elf64_Addr address, void *function) {
  size_t page_bytes = (size_t)getpagesize();
  Elf64_Addr page = address / page_bytes * page_bytes;
  const Elf64_Phdr *sealed = find_segment(object, PT_GNU_RELRO);
  bool is_sealed = sealed && address >= sealed->p_vaddr / page_bytes * page_bytes &&
                   page + page_bytes <= sealed->p_vaddr + sealed->p_memsz;
  if (is_sealed && mprotect(loaded_at(object, page), page_bytes, PROT_READ | PROT_WRITE))
    return;
  *(void **)loaded_at(object, address) = function;
  if (is_sealed)
    mprotect(loaded_at(object, page), page_bytes, PROT_READ);
}

static void visit_table(const struct search *search, Elf64_Sxword table, Elf64_Sxword size) {
  const Elf64_Rela *relocations = table_of(search, table);
  const Elf64_Sym *symbols = table_of(search, DT_SYMTAB);
  const char *names = table_of(search, DT_STRTAB);
  size_t count = relocations && symbols && names ? value_of(search, size) / sizeof *relocations : 0;
  for (size_t i = 0; i < count; i++) {
    Elf64_Xword type = ELF64_R_TYPE(relocations[i].r_info);
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    if ((type == CALL_RELOCATION || type == ADDRESS_RELOCATION) && symbol->st_shndx == SHN_UNDEF)
      search->visit(names + symbol->st_name, relocations[i].r_offset, search->data);
  }
}

void visit_imports(const struct dl_phdr_info *object, import_visitor *visit, void *data) {
  const Elf64_Phdr *dynamic = find_segment(object, PT_DYNAMIC);
  if (!dynamic)
    return;
  struct search search = {visit, data, object, loaded_at(object, dynamic->p_vaddr)};
  visit_table(&search, DT_JMPREL, DT_PLTRELSZ);
  visit_table(&search, DT_RELA, DT_RELASZ);
}

struct redirection {
  void *(*replacement_for)(const char *name);
  const struct dl_phdr_info *object;
};

static void redirect_import(const char *name, Elf64_Addr slot, void *data) {
  const struct redirection *redirection = data;
  void *replacement = redirection->replacement_for(name);
  if (replacement)
    store(redirection->object, slot, replacement);
}

static int redirect_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct redirection *redirection = data;
  redirection->object = object;
  visit_imports(object, redirect_import, redirection);
  return 0;
}

void redirect_imports(void *(*replacement_for)(const char *name)) {
  dl_iterate_phdr(redirect_object, &(struct redirection){.replacement_for = replacement_for});
}
