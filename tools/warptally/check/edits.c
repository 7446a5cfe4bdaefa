#include "check/edits.h"

#include "analysis/steps.h"
#include "diff/fingerprint.h"
#include "support/hash.h"
#include <inttypes.h>
#include <string.h>

enum { LINES_ABOVE = 16 };

static struct key key_of_hash(const void *owner, uint64_t hash) {
  return make_key("%p %" PRIx64, owner, hash);
}

// Returns whether it is new.
static bool add_hash(struct old_code *old, const void *owner, uint64_t hash) {
  bool is_new = false;
  map_item(old->arena, &old->hashes, key_of_hash(owner, hash).text, 1, &is_new);
  return is_new;
}

static void add_file(struct old_code *old, const struct file *file) {
  if (!file->source || !add_hash(old, file->source, 0))
    return;
  for (uint32_t line = 1; line <= file->source->lines.count; line++) {
    struct place place = place_in(file, line);
    uint64_t hashes[CONTEXT_LINES + 1];
    if (!hash_code(place.text))
      continue;
    hash_contexts(&place, hashes);
    add_hash(old, NULL, hashes[0]);
    add_hash(old, NULL, hashes[LINES_ABOVE]);
  }
}

// Zero if it has no source.
static uint64_t hash_site(const struct site *site) {
  uint64_t hash = EMPTY_HASH;
  EACH(frame, site->chain) {
    uint64_t code = hash_code(source_line(frame->file->source, frame->line));
    struct key key = make_key("%" PRIx64 " %d %d", code, site->kind, site->op);
    if (code)
      hash = hash_bytes(hash, key.text, strlen(key.text));
  }
  return hash == EMPTY_HASH ? 0 : hash;
}

// Only a line that looks worse needs the index, so most checks never make it.
static bool has_hash(struct old_code *old, const void *owner, uint64_t hash) {
  for (size_t i = 0; !old->is_indexed && i < old->baseline->kernels.count; i++) {
    const struct kernel *kernel = old->baseline->kernels.items[i];
    if (!kernel->code)
      continue;
    EACH(file, kernel->code->files)
      add_file(old, *file);
    EACH(site, kernel->code->sites)
      if (kernel->values && site->has_counts && !kernel->values[site->at + AT_EXECUTIONS])
        add_hash(old, kernel, hash_site(site));
  }
  old->is_indexed = true;
  return hash && map_get(&old->hashes, key_of_hash(owner, hash).text);
}

bool is_unedited(struct old_code *old, const struct site *site) {
  EACH(frame, site->chain) {
    struct place place = place_in(frame->file, frame->line);
    uint64_t hashes[CONTEXT_LINES + 1];
    if (place.is_in_library)
      continue;
    hash_contexts(&place, hashes);
    if (!has_hash(old, NULL, hashes[LINES_ABOVE]))
      return false;
  }
  return site->chain.count;
}

bool has_old_launches(struct old_code *old, const struct kernel *kernel) {
  EACH(calls, kernel->launched_at.list)
    if (!has_hash(old, NULL, hash_code((*calls)->text)))
      return false;
  return kernel->launched_at.list.count;
}

bool was_dormant(struct old_code *old, const struct kernel *kernel, const struct site *site) {
  return has_hash(old, kernel, hash_site(site));
}
