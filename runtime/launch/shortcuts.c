#include "launch/shortcuts.h"

#include <stdlib.h>

enum { BUCKETS_LOG2 = 14 };

static const struct shortcut *_Atomic buckets[1 << BUCKETS_LOG2];

static size_t bucket_of(const void *key, const struct site *site, struct shape shape) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  uint64_t hash = (uintptr_t)key * golden_ratio;
  hash = (hash ^ (uintptr_t)site) * golden_ratio;
  hash = (hash ^ shape_key(shape)) * golden_ratio;
  return hash >> (64 - BUCKETS_LOG2);
}

// A library may have been unloaded, and its kernel's address given to another.
const struct shortcut *shortcut_find(const void *key, const struct site *site, struct shape shape) {
  const struct shortcut *each = buckets[bucket_of(key, site, shape)];
  while (each && (each->key != key || each->use->site != site ||
                  shape_key(each->group->shape) != shape_key(shape)))
    each = each->next;
  return each && each->group->kernel->entry ? each : NULL;
}

void shortcut_add(const void *key, struct use *use, struct group *group) {
  struct shortcut *shortcut =
      shortcut_find(key, use->site, group->shape) ? NULL : malloc(sizeof *shortcut);
  if (!shortcut)
    return;
  size_t bucket = bucket_of(key, use->site, group->shape);
  *shortcut = (struct shortcut){buckets[bucket], key, use, group};
  buckets[bucket] = shortcut;
}
