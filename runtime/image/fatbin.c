#include "image/fatbin.h"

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

// Cuts the first fat binary off `all`, and returns its entries.
static struct bytes take_entries(struct bytes *all) {
  uint64_t header_size = bytes_number_at(*all, FATBIN_HEADER_SIZE_AT, 2);
  if (bytes_number_at(*all, 0, 4) != FATBIN_MAGIC || header_size < FATBIN_HEADER_BYTES)
    return SPOILT_BYTES;
  struct bytes header = bytes_take(all, header_size);
  return bytes_take(all, bytes_number_at(header, FATBIN_SIZE_AT, 8));
}

struct packed_entry {
  struct fatbin_entry entry;
  uint64_t kind;
  enum { PLAIN, ZSTD, OTHER_COMPRESSION } packing;
};

// False if it is damaged.
static bool take_entry(struct bytes *rest, struct packed_entry *packed) {
  struct bytes header = bytes_take(rest, bytes_number_at(*rest, ENTRY_HEADER_SIZE_AT, 4));
  struct bytes code = bytes_take(rest, bytes_number_at(header, ENTRY_SIZE_AT, 8));
  uint64_t flags = bytes_number_at(header, ENTRY_FLAGS_AT, 8);
  uint64_t compressed_size = bytes_number_at(header, ENTRY_COMPRESSED_SIZE_AT, 4);
  *packed = (struct packed_entry){
      .entry = {code, (uint32_t)bytes_number_at(header, ENTRY_ARCHITECTURE_AT, 4), 0},
      .kind = bytes_number_at(header, 0, 2)};
  if (flags & (FLAG_LZ4 | FLAG_ZSTD) || compressed_size) {
    packed->packing = flags & FLAG_ZSTD ? ZSTD : OTHER_COMPRESSION;
    packed->entry.code = bytes_slice(code, 0, compressed_size);
    packed->entry.expanded_size = bytes_number_at(header, ENTRY_EXPANDED_SIZE_AT, 4);
  } else if (packed->kind == KIND_PTX) {
    packed->entry.code.size = strnlen(code.start, code.size); // Without its padding.
  }
  return header.size >= ENTRY_HEADER_BYTES;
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

static void add_entry(struct fatbin *fatbin, const struct packed_entry *packed) {
  bool is_ptx = packed->kind == KIND_PTX;
  if (!is_ptx && packed->kind != KIND_CUBIN)
    return;
  fatbin->has_compressed_entry |= packed->packing != PLAIN;
  if (packed->packing == ZSTD)
    keep_closer(is_ptx ? &fatbin->zstd_ptx : &fatbin->zstd_cubin, packed->entry);
  else if (packed->packing == PLAIN)
    keep_closer(is_ptx ? &fatbin->ptx : &fatbin->cubin, packed->entry);
}

// Only the header says how long a fat binary is. One in a loaded file at least ends with its
// segment.
bool fatbin_read(const void *wrapper, struct fatbin *fatbin) {
  const struct wrapper *outer = wrapper;
  *fatbin = (struct fatbin){0};
  if (!outer || outer->magic != WRAPPER_MAGIC || !outer->fatbin)
    return false;
  struct bytes all = {outer->fatbin, PTRDIFF_MAX, false};
  dl_iterate_phdr(limit_to_segment, &all);
  struct bytes rest = take_entries(&all);
  for (struct packed_entry packed; rest.size; add_entry(fatbin, &packed))
    if (!take_entry(&rest, &packed))
      return false;
  return !rest.is_spoilt;
}

void fatbin_visit_cubins(struct bytes section,
                         bool (*visit)(struct fatbin_entry cubin, void *state), void *state) {
  while (section.size) {
    struct bytes rest = take_entries(&section);
    if (rest.is_spoilt) // Padding, which has no stated length.
      bytes_take(&section, 1);
    for (struct packed_entry packed; rest.size && take_entry(&rest, &packed);)
      if (packed.kind == KIND_CUBIN && packed.packing != OTHER_COMPRESSION &&
          !visit(packed.entry, state))
        return;
  }
}

static bool has_ptx_for(struct bytes entries, uint32_t architecture) {
  for (struct packed_entry packed; entries.size && take_entry(&entries, &packed);)
    if (packed.kind == KIND_PTX && packed.packing != OTHER_COMPRESSION &&
        packed.entry.architecture == architecture)
      return true;
  return false;
}

void fatbin_visit_entries(struct bytes data,
                          void (*visit)(struct fatbin_entry entry, bool is_ptx, void *state),
                          void *state) {
  const uint32_t magic = FATBIN_MAGIC;
  for (const char *start; (start = memmem(data.start, data.size, &magic, sizeof magic));) {
    bytes_take(&data, (size_t)(start - data.start));
    struct bytes after = data;
    const struct bytes all = take_entries(&after);
    struct bytes rest = all;
    bytes_take(&data, sizeof magic);
    for (struct packed_entry packed; rest.size && take_entry(&rest, &packed);)
      if (packed.packing != OTHER_COMPRESSION &&
          (packed.kind == KIND_PTX ||
           (packed.kind == KIND_CUBIN && !has_ptx_for(all, packed.entry.architecture))))
        visit(packed.entry, packed.kind == KIND_PTX, state);
    if (!rest.is_spoilt && !rest.size)
      data = after;
  }
}
