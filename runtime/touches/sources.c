#include "touches/sources.h"

#include "abi/abi.h"
#include "image/carried_ptx.h"
#include "image/fatbin.h"
#include "image/zstd.h"
#include <link.h>
#include <stdlib.h>

// In one file. A program that links NVIDIA's libraries statically has gigabytes without twins.
enum { MOST_EXPANDED_BYTES = 1 << 30 };

enum cost { PLAIN_PTX, PLAIN_CUBIN, COMPRESSED, COSTS };

// An entry of a fat binary, which is read when it is first needed.
struct source {
  struct source *next;
  struct fatbin_entry entry;
  bool is_ptx;
  bool is_read;
  char *expanded;
  struct ptx_text *restored;
  struct unit *units;
  size_t count;
};

struct loaded_file {
  struct loaded_file *next;
  const Elf64_Phdr *segments; // What it is known by.
  size_t segment_count;
  uintptr_t base;
  struct source *sources[COSTS];
  size_t expanded_bytes;
};

static struct loaded_file *files;
static unsigned long long files_unloaded;

static void release_source(struct source *source) {
  for (size_t i = 0; i < source->count; i++) {
    unit_release(&source->units[i]);
    if (source->restored)
      free((void *)source->restored[i].bytes);
  }
  free(source->units);
  free(source->restored);
  free(source->expanded);
  free(source);
}

static void forget_files(void) {
  while (files) {
    struct loaded_file *file = files;
    files = file->next;
    for (enum cost cost = 0; cost < COSTS; cost++) {
      for (struct source *source = file->sources[cost], *next = NULL; source; source = next) {
        next = source->next;
        release_source(source);
      }
    }
    free(file);
  }
}

static void add_source(struct fatbin_entry entry, bool is_ptx, void *state) {
  struct loaded_file *file = state;
  enum cost cost = is_ptx ? PLAIN_PTX : PLAIN_CUBIN;
  struct source **first = &file->sources[entry.expanded_size ? COMPRESSED : cost];
  struct source *source = malloc(sizeof *source);
  if (source) {
    *source = (struct source){.next = *first, .entry = entry, .is_ptx = is_ptx};
    *first = source;
  }
}

struct search {
  uintptr_t address;
  struct loaded_file found;
  unsigned long long unloaded;
};

static int find_owner(struct dl_phdr_info *object, size_t size, void *state) {
  (void)size;
  struct search *search = state;
  search->unloaded = object->dlpi_subs;
  search->found = (struct loaded_file){.segments = object->dlpi_phdr,
                                       .segment_count = object->dlpi_phnum,
                                       .base = object->dlpi_addr};
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return 1;
  }
  return 0;
}

// The file on disk may have been replaced since, so this looks in memory.
static struct loaded_file *file_with(const void *address) {
  struct search search = {.address = (uintptr_t)address};
  if (!dl_iterate_phdr(find_owner, &search))
    return NULL;
  if (search.unloaded != files_unloaded)
    forget_files();
  files_unloaded = search.unloaded;
  for (struct loaded_file *file = files; file; file = file->next)
    if (file->segments == search.found.segments)
      return file;
  struct loaded_file *file = malloc(sizeof *file);
  if (!file)
    return NULL;
  *file = search.found;
  file->next = files;
  for (size_t i = 0; i < file->segment_count; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char *start = (const char *)(file->base + segment->p_vaddr);
    if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
      fatbin_visit_entries((struct bytes){start, segment->p_filesz, false}, add_source, file);
  }
  return files = file;
}

static void read_units(struct source *source, const struct ptx_text *texts) {
  for (size_t i = 0; i < source->count; i++) {
    unit_read(&source->units[i], (struct phrase){texts[i].bytes, texts[i].bytes + texts[i].length});
    source->units[i].linked = source->units;
    source->units[i].linked_count = source->count;
  }
}

static void read_code(struct source *source, struct bytes code) {
  struct cubin cubin = {0};
  size_t count = 1;
  if (!source->is_ptx)
    count = cubin_read(code, &cubin) ? carried_ptx_count(&cubin) : 0;
  if (!count || count == SIZE_MAX)
    return;
  source->units = calloc(count, sizeof *source->units);
  source->restored = source->is_ptx ? NULL : calloc(count, sizeof *source->restored);
  source->count = source->units ? count : 0;
  if (source->is_ptx)
    read_units(source, &(struct ptx_text){code.start, strnlen(code.start, code.size)});
  else if (source->count && source->restored && carried_ptx_restore(&cubin, source->restored))
    read_units(source, source->restored);
}

static void read_source(struct loaded_file *file, struct source *source) {
  struct bytes code = source->entry.code;
  size_t size = source->entry.expanded_size;
  source->is_read = true;
  if (size) {
    file->expanded_bytes += size;
    source->expanded = file->expanded_bytes <= MOST_EXPANDED_BYTES ? zstd_expand(code, size) : NULL;
    code = source->expanded ? (struct bytes){source->expanded, size, false} : SPOILT_BYTES;
  }
  if (memmem(code.start, code.size, WT_TWIN_PREFIX, strlen(WT_TWIN_PREFIX)))
    read_code(source, code);
  if (!source->is_ptx || !source->count) {
    free(source->expanded);
    source->expanded = NULL;
  }
}

void sources_visit(const void *address, bool (*visit)(const struct unit *unit, void *state),
                   void *state) {
  struct loaded_file *file = file_with(address);
  for (enum cost cost = 0; file && cost < COSTS; cost++) {
    for (struct source *source = file->sources[cost]; source; source = source->next) {
      if (!source->is_read)
        read_source(file, source);
      for (size_t i = 0; i < source->count; i++)
        if (!visit(&source->units[i], state))
          return;
    }
  }
}
