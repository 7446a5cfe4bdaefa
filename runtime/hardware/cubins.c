#include "hardware/cubins.h"

#include "cupti/library.h"
#include "image/fatbin.h"
#include "image/zstd.h"
#include "launch/registry.h"
#include "support/clock.h"
#include "support/compare.h"
#include <cupti_pcsampling.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINES_SECTION ".debug_line"
// Of the code that is kept, and of what is expanded in one file. A program that links NVIDIA's
// libraries statically has gigabytes without lines.
enum { MOST_BYTES = 256 << 20 };

struct kept_cubin {
  uint32_t checksum; // SASS metrics give only its lower half.
  bool has_table;
  struct cubin cubin;
  struct line_table table;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  FUNCTION_MEMBER(cuptiGetCubinCrc)
} api;
static _Atomic bool is_started;
static void *by_checksum;
static void *searched_files;

static int compare_checksums(const void *a, const void *b) {
  return compare_numbers(((const struct kept_cubin *)a)->checksum,
                         ((const struct kept_cubin *)b)->checksum);
}

void cubins_start(void) {
  const struct function_slot slot[] = {FUNCTION_SLOT(api, cuptiGetCubinCrc)};
  zstd_load();
  is_started = !fill_function_table(cupti.library, slot, 1);
}

// Call with the lock.
static void keep(struct bytes bytes) {
  static size_t kept_bytes;
  struct kept_cubin key = {0};
  CUpti_GetCubinCrcParams call = {CUpti_GetCubinCrcParamsSize, bytes.size, bytes.start, 0};
  if (!is_started || kept_bytes > MOST_BYTES || !cubin_read(bytes, &key.cubin) ||
      cubin_find(&key.cubin, LINES_SECTION) == key.cubin.section_count ||
      api.cuptiGetCubinCrc(&call))
    return;
  key.checksum = (uint32_t)call.cubinCrc;
  struct kept_cubin *kept =
      tfind(&key, &by_checksum, compare_checksums) ? NULL : malloc(sizeof *kept + bytes.size);
  if (!kept)
    return;
  *kept = key;
  cubin_read((struct bytes){memcpy(kept + 1, bytes.start, bytes.size), bytes.size, false},
             &kept->cubin);
  if (tsearch(kept, &by_checksum, compare_checksums))
    kept_bytes += bytes.size;
  else
    free(kept);
}

void cubins_add(const char *bytes, size_t size) {
  pthread_mutex_lock(&lock);
  if (bytes)
    keep((struct bytes){bytes, size, false});
  pthread_mutex_unlock(&lock);
}

static bool keep_from_file(struct fatbin_entry entry, void *expanded_bytes) {
  size_t *total = expanded_bytes;
  *total += entry.expanded_size;
  if (*total > MOST_BYTES)
    return false;
  char *expanded = entry.expanded_size ? zstd_expand(entry.code, entry.expanded_size) : NULL;
  keep(expanded ? (struct bytes){expanded, entry.expanded_size, false} : entry.code);
  free(expanded);
  return true;
}

// A file is known by its inode and its time, since a library may be rebuilt and loaded again.
static bool is_new_file(const struct stat *status) {
  char *identity = NULL;
  if (asprintf(&identity, "%ju %ju %" PRIu64, (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
               ns_of(status->st_mtim)) < 0)
    return false;
  char **entry = (char **)tsearch(identity, &searched_files, compare_strings);
  if (entry && *entry == identity)
    return true;
  free(identity);
  return false;
}

// Call with the lock.
static void search_file(const char *path) {
  struct stat status;
  int file = !stat(path, &status) && is_new_file(&status) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return;
  size_t size = (size_t)status.st_size;
  char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED)
    return;
  struct cubin elf; // A host's file has sections of the same form.
  cubin_read((struct bytes){bytes, size, false}, &elf);
  static const char *const sections[] = {".nv_fatbin", ".llvm.offloading"};
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
    fatbin_visit_cubins(cubin_section(&elf, cubin_find(&elf, sections[i])).bytes, keep_from_file,
                        &(size_t){0});
  munmap(bytes, size);
}

struct owner {
  uintptr_t address;
  char path[PATH_MAX];
};

static int note_owner(struct dl_phdr_info *object, size_t size, void *state) {
  (void)size;
  struct owner *owner = state;
  for (const Elf64_Phdr *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (*object->dlpi_name && segment->p_type == PT_LOAD &&
        owner->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return snprintf(owner->path, sizeof owner->path, "%s", object->dlpi_name);
  return 0;
}

// Hearing of modules would take CUPTI's one subscription, which the program may want later. Unlike
// dladdr, this does not wait for a library's constructors, which may be waiting for the caller.
static void search_file_with(const void *address) {
  struct owner owner = {(uintptr_t)address, "/proc/self/exe"};
  dl_iterate_phdr(note_owner, &owner);
  pthread_mutex_lock(&lock);
  search_file(owner.path);
  pthread_mutex_unlock(&lock);
}

static struct kept_cubin *find_cubin(uint32_t checksum) {
  pthread_mutex_lock(&lock);
  struct kept_cubin **entry = (struct kept_cubin **)tfind(
      &(struct kept_cubin){.checksum = checksum}, &by_checksum, compare_checksums);
  struct kept_cubin *kept = entry ? *entry : NULL;
  if (kept && !kept->has_table) {
    line_table_read(&kept->cubin, LINES_SECTION, &kept->table);
    kept->has_table = true;
  }
  pthread_mutex_unlock(&lock);
  return kept;
}

struct function_home cubins_find(uint32_t checksum, const char *function) {
  struct kept_cubin *kept = find_cubin(checksum);
  const void *stub = NULL;
  for (size_t i = 0; !kept && (!i || stub); i++) {
    stub = registry_stub_named(function, i);
    search_file_with(stub);
    kept = find_cubin(checksum);
  }
  size_t index = kept ? cubin_find_function(&kept->cubin, function) : 0;
  return index ? (struct function_home){&kept->cubin, &kept->table, index}
               : (struct function_home){0};
}
