#include "cpu/image/fatbin.h"

#include <link.h>

#define WRAPPER_MAGIC 0x466243b1U
#define FATBIN_MAGIC 0xba55ed50U

enum { SIMULATED_ARCHITECTURE = 90 };
enum { KIND_PTX = 1, KIND_CUBIN = 2 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };

struct wrapper {
  uint32_t magic;
  uint32_t version;
  const char *fatbin;
};

// Where the fields lie in the fat binary's header, and in an entry's.
enum { FATBIN_HEADER_SIZE_AT = 6, FATBIN_SIZE_AT = 8, FATBIN_HEADER_BYTES = 16 };
enum {
  ENTRY_HEADER_SIZE_AT = 4,
  ENTRY_SIZE_AT = 8,
  ENTRY_COMPRESSED_SIZE_AT = 16,
  ENTRY_ARCHITECTURE_AT = 28,
  ENTRY_FLAGS_AT = 40,
  ENTRY_EXPANDED_SIZE_AT = 56,
  ENTRY_HEADER_BYTES = 64,
};

static int limit_to_segment(struct dl_phdr_info *object, size_t size, void *state) {
  (void)size;
  struct bytes *bytes = state;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    uintptr_t offset = (uintptr_t)bytes->start - object->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
      bytes->size = segment->p_memsz - offset;
      return 1;
    }
  }
  return 0;
}

// Only the header says how long a fat binary is. One in a loaded file at least ends with its
// segment.
static struct bytes entries_of(const char *start) {
  struct bytes all = {start, PTRDIFF_MAX, false};
  dl_iterate_phdr(limit_to_segment, &all);
  if (bytes_number_at(all, 0, 4) != FATBIN_MAGIC)
    return SPOILT_BYTES;
  uint64_t header_size = bytes_number_at(all, FATBIN_HEADER_SIZE_AT, 2);
  return header_size < FATBIN_HEADER_BYTES
             ? SPOILT_BYTES
             : bytes_slice(all, header_size, bytes_number_at(all, FATBIN_SIZE_AT, 8));
}

// Any older architecture is closer than any newer one.
static uint32_t distance(uint32_t architecture) {
  return architecture <= SIMULATED_ARCHITECTURE ? SIMULATED_ARCHITECTURE - architecture
                                                : architecture;
}

static void keep_closer(struct fatbin_entry *best, struct fatbin_entry entry) {
  if (entry.code.size &&
      (!best->code.size || distance(entry.architecture) < distance(best->architecture)))
    *best = entry;
}

static void add_entry(struct fatbin *fatbin, struct bytes header, struct bytes code) {
  uint64_t kind = bytes_number_at(header, 0, 2);
  uint64_t flags = bytes_number_at(header, ENTRY_FLAGS_AT, 8);
  uint64_t compressed_size = bytes_number_at(header, ENTRY_COMPRESSED_SIZE_AT, 4);
  struct fatbin_entry entry = {code, (uint32_t)bytes_number_at(header, ENTRY_ARCHITECTURE_AT, 4),
                               0};
  if (kind != KIND_PTX && kind != KIND_CUBIN)
    return;
  if (flags & (FLAG_LZ4 | FLAG_ZSTD) || compressed_size) {
    fatbin->has_compressed_entry = true;
    entry.code = bytes_slice(code, 0, compressed_size);
    entry.expanded_size = bytes_number_at(header, ENTRY_EXPANDED_SIZE_AT, 4);
    if (flags & FLAG_ZSTD)
      keep_closer(kind == KIND_PTX ? &fatbin->zstd_ptx : &fatbin->zstd_cubin, entry);
  } else if (kind == KIND_PTX) {
    entry.code.size = strnlen(code.start, code.size); // Without its padding.
    keep_closer(&fatbin->ptx, entry);
  } else {
    keep_closer(&fatbin->cubin, entry);
  }
}

bool fatbin_read(const void *wrapper, struct fatbin *fatbin) {
  const struct wrapper *outer = wrapper;
  *fatbin = (struct fatbin){0};
  if (!outer || outer->magic != WRAPPER_MAGIC || !outer->fatbin)
    return false;
  struct bytes rest = entries_of(outer->fatbin);
  while (rest.size) {
    struct bytes header = bytes_take(&rest, bytes_number_at(rest, ENTRY_HEADER_SIZE_AT, 4));
    if (header.size < ENTRY_HEADER_BYTES)
      return false;
    add_entry(fatbin, header, bytes_take(&rest, bytes_number_at(header, ENTRY_SIZE_AT, 8)));
  }
  return !rest.is_spoilt;
}
