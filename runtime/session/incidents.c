#include "session/incidents.h"

#include "launch/examples.h"
#include "profile/format.h"
#include "profile/writer.h"
#include "support/twin_symbol.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Stray reads leave room for the incidents that end a launch.
enum { MOST_STRAY_READS = 1000, MOST_ENTRIES = 1100 };

static const char *const kind_names[] = {
    [INCIDENT_STRAY_READ] = PROFILE_STRAY_READ,
    [INCIDENT_STRAY_WRITE] = PROFILE_STRAY_WRITE,
    [INCIDENT_USE_AFTER_FREE] = PROFILE_USE_AFTER_FREE,
    [INCIDENT_MISALIGNED] = "misaligned",
    [INCIDENT_DEADLOCK] = "deadlock",
    [INCIDENT_ASSERTION] = "assertion",
    [INCIDENT_TRAP] = "trap",
    [INCIDENT_BAD_CALL] = "bad-call",
    [INCIDENT_STACK_OVERFLOW] = "stack-overflow",
    [INCIDENT_UNSUPPORTED] = "unsupported",
    [INCIDENT_NO_MEMORY] = "no-memory",
};

struct entry {
  struct incident first; // With the lanes of all.
  uint64_t moment;
  struct buffer buffer; // Its id is zero until it has been found.
  bool has_changed;
  char names[]; // The kernel's and the file's, since their module may be unloaded.
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *entries[MOST_ENTRIES];
static size_t entry_count;
static _Atomic bool has_stray_read;
static enum { NONE_DROPPED, SOME_DROPPED, DROPS_WRITTEN } drops;

static bool is_same_name(const char *left, const char *right) {
  return left && right ? !strcmp(left, right) : left == right;
}

static struct entry *find(const struct incident *incident) {
  for (size_t i = 0; i < entry_count; i++) {
    const struct incident *known = &entries[i]->first;
    if (known->kind == incident->kind && known->line == incident->line &&
        known->is_approximate == incident->is_approximate &&
        is_same_name(known->kernel, incident->kernel) && is_same_name(known->file, incident->file))
      return entries[i];
  }
  return NULL;
}

static bool add(const struct incident *incident) {
  size_t most = incident->kind == INCIDENT_STRAY_READ ? MOST_STRAY_READS : MOST_ENTRIES;
  size_t kernel_bytes = incident->kernel ? strlen(incident->kernel) + 1 : 0;
  size_t file_bytes = incident->file ? strlen(incident->file) + 1 : 0;
  struct entry *entry =
      entry_count < most ? malloc(sizeof *entry + kernel_bytes + file_bytes) : NULL;
  if (!entry)
    return false;
  entry->first = *incident;
  entry->moment = touches_moment();
  entry->buffer.id = 0;
  entry->has_changed = true;
  if (incident->kernel)
    entry->first.kernel = memcpy(entry->names, incident->kernel, kernel_bytes);
  if (incident->file)
    entry->first.file = memcpy(entry->names + kernel_bytes, incident->file, file_bytes);
  entries[entry_count++] = entry;
  return true;
}

bool incidents_add(const struct incident *incident) {
  struct incident own = *incident;
  if (own.kernel)
    own.kernel = untouched_symbol(own.kernel);
  bool is_urgent = own.kind != INCIDENT_STRAY_READ;
  if (!is_urgent)
    has_stray_read = true;
  pthread_mutex_lock(&lock);
  struct entry *known = find(&own);
  if (known) {
    known->first.lanes += own.lanes;
    known->has_changed = true;
  } else if (add(&own)) {
    is_urgent = true;
  } else if (drops == NONE_DROPPED) {
    drops = SOME_DROPPED;
  }
  pthread_mutex_unlock(&lock);
  return is_urgent;
}

bool incidents_have_stray_read(void) {
  return has_stray_read;
}

static void write_incident(size_t id, struct entry *entry) {
  const struct incident *incident = &entry->first;
  if (incident->region && !entry->buffer.id)
    touches_last_buffer_at(incident->region, entry->moment, &entry->buffer);
  record_begin("incident");
  record_number("id", id);
  record_string("kind", kind_names[incident->kind]);
  record_string("symbol", incident->kernel);
  if (incident->file) {
    record_string("file", incident->file);
    record_number("line", incident->line);
  }
  record_flag("approximate", incident->is_approximate);
  if (incident->lanes)
    record_number("lanes", incident->lanes);
  record_string("what", incident->what);
  record_string("who", *incident->who ? incident->who : NULL);
  if (entry->buffer.id)
    examples_write_buffer(&entry->buffer, false);
  record_end();
}

void incidents_write(void) {
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < entry_count; i++) {
    if (entries[i]->has_changed)
      write_incident(i + 1, entries[i]);
    entries[i]->has_changed = false;
  }
  if (drops == SOME_DROPPED) {
    record_warning("incidents-dropped",
                   "kernels went wrong at more than %d places, and only the first are kept; "
                   "correct those and run again",
                   MOST_STRAY_READS);
    drops = DROPS_WRITTEN;
  }
  pthread_mutex_unlock(&lock);
}
