#include "session/lineage.h"

#include "profile/format.h"
#include "session/imports.h"
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct lineage lineage;

static long own_pid;
// The environment holds this very string, so a forked child changes it without taking a lock.
static char entry[sizeof PROFILE_PROCESS_VARIABLE + 48];

static void write_entry(long parent) {
  own_pid = getpid();
  snprintf(entry, sizeof entry, PROFILE_PROCESS_VARIABLE "=%ld,%ld", own_pid, parent);
}

// After an exec the entry is this process's own.
static long find_parent(void) {
  const char *inherited = getenv(PROFILE_PROCESS_VARIABLE);
  char *rest = NULL;
  long pid = inherited ? strtol(inherited, &rest, 10) : 0;
  if (pid <= 0 || *rest != ',')
    return 0;
  return pid == getpid() ? labs(strtol(rest + 1, NULL, 10)) : pid;
}

static size_t padded(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

static void find_build_in(const unsigned char *notes, size_t length, size_t alignment) {
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= length;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
    size_t id = padded(at + sizeof *note + note->n_namesz, alignment);
    at = padded(id + note->n_descsz, alignment);
    if (id + note->n_descsz > length || note->n_type != NT_GNU_BUILD_ID ||
        note->n_namesz != sizeof "GNU" || memcmp(note + 1, "GNU", sizeof "GNU") != 0)
      continue;
    for (size_t i = 0; i < note->n_descsz && 2 * i + 2 < sizeof lineage.build; i++)
      snprintf(lineage.build + 2 * i, 3, "%02x", notes[id + i]);
  }
}

// The executable is the first object.
static int find_build(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size;
  (void)unused;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_NOTE)
      find_build_in(loaded_at(object, segment->p_vaddr), segment->p_memsz,
                    segment->p_align == 8 ? 8 : 4);
  }
  return 1;
}

void lineage_load(void) {
  lineage.launcher = find_launcher();
  lineage.parent = find_parent();
  const char *run = getenv(PROFILE_RUN_VARIABLE);
  if (run && *run && strspn(run, "0123456789abcdef.-") == strlen(run))
    snprintf(lineage.run, sizeof lineage.run, "%s", run);
  else
    name_run(&lineage.launcher, lineage.run);
  dl_iterate_phdr(find_build, NULL);
  setenv(PROFILE_RUN_VARIABLE, lineage.run, 1);
  write_entry(lineage.parent);
  putenv(entry);
}

void lineage_descend(void) {
  lineage.parent = own_pid;
  write_entry(lineage.parent);
}

void lineage_note_profile(void) {
  if (!lineage.parent)
    write_entry(getpid());
}
