// Kernels are paired by ever weaker keys, and only where a key is left once on each side.
#include "diff/steps.h"

#include "diff/fingerprint.h"
#include <inttypes.h>

struct holders {
  size_t counts[SIDES];
  const struct kernel *kernels[SIDES];
};

const char *file_of_kernel(const struct kernel *kernel) {
  const char *file = NULL;
  EACH(line, kernel->lines) {
    if (line->place.file && !line->place.is_in_library)
      return line->place.file;
    file = file ? file : line->place.file;
  }
  return file;
}

uint64_t hash_lines(const struct kernel *kernel) {
  uint64_t sum = 0;
  EACH(line, kernel->lines)
    sum += line->sites.count ? hash_code(line->place.text) : 0;
  return sum;
}

// Null if the kernel has no such key.
static const char *key_of(struct arena *arena, const struct kernel *kernel, enum pairing pairing) {
  const char *file = file_of_kernel(kernel);
  switch (pairing) {
  case BY_SYMBOL:
    return kernel->symbol;
  case BY_FILE:
    return file ? arena_printf(arena, "%s %s", kernel->symbol, file) : NULL;
  case BY_SOURCE: {
    uint64_t hash = hash_lines(kernel);
    return hash ? arena_printf(arena, "%s %" PRIx64, kernel->symbol, hash) : NULL;
  }
  case BY_SIGNATURE:
    return kernel->signature;
  default:
    return kernel->name;
  }
}

static void add_pair(const struct differ *differ, const struct kernel *const kernels[SIDES],
                     enum pairing pairing) {
  *APPEND(differ->arena, differ->diff->pairs) =
      (struct kernel_pair){.kernels = {kernels[OLD], kernels[NEW]}, .pairing = pairing};
}

static void pair_by(const struct differ *differ, enum pairing pairing) {
  struct diff *diff = differ->diff;
  struct map by_key = {0};
  struct holders **holders[SIDES];
  for (enum side side = OLD; side < SIDES; side++) {
    holders[side] = ARENA_NEW(differ->scratch, struct holders *, diff->unpaired[side].count);
    for (size_t i = 0; i < diff->unpaired[side].count; i++) {
      const struct kernel *kernel = diff->unpaired[side].items[i];
      const char *key = key_of(differ->scratch, kernel, pairing);
      if (!key)
        continue;
      holders[side][i] = map_item(differ->scratch, &by_key, key, sizeof(struct holders), NULL);
      holders[side][i]->counts[side]++;
      holders[side][i]->kernels[side] = kernel;
    }
  }
  for (enum side side = OLD; side < SIDES; side++) {
    size_t kept = 0;
    for (size_t i = 0; i < diff->unpaired[side].count; i++) {
      const struct holders *own = holders[side][i];
      if (!own || own->counts[OLD] != 1 || own->counts[NEW] != 1)
        diff->unpaired[side].items[kept++] = diff->unpaired[side].items[i];
      else if (side == OLD)
        add_pair(differ, own->kernels, pairing);
    }
    diff->unpaired[side].count = kept;
  }
}

void pair_kernels(const struct differ *differ, struct diff_options options) {
  struct diff *diff = differ->diff;
  if (options.chosen[OLD]) {
    add_pair(differ, options.chosen, BY_CHOICE);
    return;
  }
  for (enum side side = OLD; side < SIDES; side++)
    EACH(kernel, diff->reports[side]->kernels)
      if (!options.filter || !regexec(options.filter, (*kernel)->name, 0, NULL, 0))
        *APPEND(differ->arena, diff->unpaired[side]) = *kernel;
  for (enum pairing pairing = BY_SYMBOL; pairing <= BY_NAME; pairing++)
    pair_by(differ, pairing);
}
