#include "image/cubin.h"

#include <elf.h>

// An entry of .nv.info has a byte each of format and attribute, and then a 16-bit value or size.
enum { INFO_FORMAT_SIZED = 4, INFO_REGISTER_COUNT = 0x2f };

static Elf64_Shdr header_at(struct bytes headers, uint64_t index) {
  Elf64_Shdr header;
  struct bytes bytes = bytes_slice(headers, index * sizeof header, sizeof header);
  bytes_read(&bytes, &header, sizeof header);
  return header;
}

static const char *string_at(struct bytes strings, uint64_t offset) {
  bytes_take(&strings, offset);
  return bytes_string(&strings);
}

bool cubin_read(struct bytes file, struct cubin *cubin) {
  *cubin = (struct cubin){0};
  Elf64_Ehdr elf;
  struct bytes rest = file;
  if (!bytes_read(&rest, &elf, sizeof elf) || memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 ||
      elf.e_ident[EI_CLASS] != ELFCLASS64 || elf.e_shentsize != sizeof(Elf64_Shdr))
    return false;
  // Numbers that are too large for the file's header are in that of the first section.
  Elf64_Shdr first = header_at(bytes_slice(file, elf.e_shoff, sizeof first), 0);
  uint32_t count = elf.e_shnum ? elf.e_shnum : (uint32_t)first.sh_size;
  struct bytes headers = bytes_slice(file, elf.e_shoff, count * sizeof first);
  Elf64_Shdr strings =
      header_at(headers, elf.e_shstrndx == SHN_XINDEX ? first.sh_link : elf.e_shstrndx);
  struct bytes names = bytes_slice(file, strings.sh_offset, strings.sh_size);
  if (!names.size)
    return false;
  *cubin = (struct cubin){file, headers, names, count};
  return true;
}

struct cubin_section cubin_section(const struct cubin *cubin, size_t index) {
  if (index >= cubin->section_count)
    return (struct cubin_section){.name = "", .bytes = SPOILT_BYTES};
  Elf64_Shdr header = header_at(cubin->headers, index);
  return (struct cubin_section){string_at(cubin->names, header.sh_name), header.sh_type,
                                header.sh_link, header.sh_info,
                                bytes_slice(cubin->file, header.sh_offset, header.sh_size)};
}

size_t cubin_find(const struct cubin *cubin, const char *name) {
  size_t index = 0;
  while (index < cubin->section_count && strcmp(cubin_section(cubin, index).name, name) != 0)
    index++;
  return index;
}

size_t cubin_find_function(const struct cubin *cubin, const char *name) {
  struct cubin_section symbols = cubin_section(cubin, cubin_find(cubin, ".symtab"));
  struct bytes names = cubin_section(cubin, symbols.link).bytes;
  Elf64_Sym symbol;
  for (size_t i = 0; bytes_read(&symbols.bytes, &symbol, sizeof symbol); i++)
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
        !strcmp(string_at(names, symbol.st_name), name))
      return i;
  return 0;
}

static Elf64_Sym symbol_at(struct bytes symbols, uint64_t index) {
  Elf64_Sym symbol;
  struct bytes bytes = bytes_slice(symbols, index * sizeof symbol, sizeof symbol);
  bytes_read(&bytes, &symbol, sizeof symbol);
  return symbol;
}

bool cubin_next_routine(const struct cubin *cubin, size_t function, size_t *cursor,
                        struct cubin_routine *routine) {
  struct cubin_section symbols = cubin_section(cubin, cubin_find(cubin, ".symtab"));
  Elf64_Sym owner = symbol_at(symbols.bytes, function);
  while (owner.st_shndx < SHN_LORESERVE && *cursor < symbols.bytes.size / sizeof owner) {
    Elf64_Sym symbol = symbol_at(symbols.bytes, (*cursor)++);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx != owner.st_shndx ||
        symbol.st_value <= owner.st_value)
      continue;
    const char *name = string_at(cubin_section(cubin, symbols.link).bytes, symbol.st_name);
    const char *prefix_end = strrchr(name, '$');
    *routine = (struct cubin_routine){prefix_end ? prefix_end + 1 : name,
                                      symbol.st_value - owner.st_value, symbol.st_size};
    return true;
  }
  return false;
}

uint32_t cubin_registers(const struct cubin *cubin, const char *symbol) {
  struct cubin_section info = cubin_section(cubin, cubin_find(cubin, ".nv.info"));
  struct cubin_section symbols = cubin_section(cubin, info.link);
  struct bytes names = cubin_section(cubin, symbols.link).bytes;
  for (struct bytes rest = info.bytes; rest.size;) {
    uint64_t format = bytes_number(&rest, 1);
    uint64_t attribute = bytes_number(&rest, 1);
    uint64_t size = bytes_number(&rest, 2);
    struct bytes value = bytes_take(&rest, format == INFO_FORMAT_SIZED ? size : 0);
    if (attribute != INFO_REGISTER_COUNT)
      continue;
    uint64_t name = bytes_number_at(symbols.bytes, bytes_number(&value, 4) * sizeof(Elf64_Sym), 4);
    if (!strcmp(string_at(names, name), symbol))
      return (uint32_t)bytes_number(&value, 4);
  }
  return 0;
}
