#include "diff/relatives.h"

#include "diff/choice.h"
#include "diff/fingerprint.h"
#include "support/hash.h"
#include <inttypes.h>
#include <string.h>

// Of two kernels' lines, the share that must be alike. One that was edited counts by its words.
#define LEAST_LIKENESS 0.5

// For one kernel, so that the work grows no faster than their number.
enum { MOST_CANDIDATES = 32 };

struct family {
  const struct differ *differ;
  struct arena *arena;
  struct map by_template; // Old kernels, those without a partner first.
  struct map by_line;     // Old kernels without a partner.
  struct map by_hash;     // The same, by their form and by their counts.
  struct map is_free;
};

const char *template_of(struct arena *arena, const struct kernel *kernel) {
  return arena_printf(arena, "%.*s", (int)strcspn(kernel->name, "<"), kernel->name);
}

static struct key key_of_line(const struct line *line) {
  return make_key("%" PRIx64, hash_code(line->place.text));
}

static uint64_t add_to_hash(uint64_t hash, uint64_t number) {
  return hash_bytes(hash, (const char *)&number, sizeof number);
}

static uint64_t add_site_to_hash(uint64_t hash, const struct site *site) {
  return add_to_hash(add_to_hash(add_to_hash(hash, site->kind), site->space), site->op);
}

uint64_t hash_form(const struct kernel *kernel) {
  uint64_t hash = EMPTY_HASH;
  EACH(line, kernel->lines) {
    if (line->sites.count)
      hash = add_to_hash(hash, hash_without_names(line->place.text));
    EACH(site, line->sites)
      hash = add_site_to_hash(hash, *site);
  }
  return hash;
}

// Of what its sites counted, however its source is laid out.
static uint64_t hash_counts(const struct kernel *kernel) {
  uint64_t sum = 0;
  EACH(line, kernel->lines) {
    EACH(site, line->sites) {
      const uint64_t *values = kernel->values + (*site)->at;
      uint64_t hash = add_to_hash(add_site_to_hash(EMPTY_HASH, *site), values[AT_EXECUTIONS]);
      sum += add_to_hash(hash, (*site)->kind == SITE_MEMORY ? values[AT_TRANSACTIONS] : 0);
    }
  }
  return sum;
}

// From the surest sign of a kernel in which everything was renamed.
enum sign { SIGN_BOTH, SIGN_FORM, SIGN_COUNTS, SIGNS };

static struct key key_of_sign(const struct kernel *kernel, enum sign sign) {
  return make_key("%d %" PRIx64 " %" PRIx64, sign, sign == SIGN_COUNTS ? 0 : hash_form(kernel),
                  sign == SIGN_FORM ? 0 : hash_counts(kernel));
}

static bool *is_free(struct family *family, const struct kernel *old) {
  return map_item(family->arena, &family->is_free, key_of_pointer(old).text, sizeof(bool), NULL);
}

static void add_candidate(struct arena *arena, kernel_list *list, const struct kernel *kernel) {
  EACH(each, *list)
    if (*each == kernel)
      return;
  if (list->count < MOST_CANDIDATES)
    *APPEND(arena, *list) = kernel;
}

static void add_under(struct family *family, struct map *map, const char *key,
                      const struct kernel *old) {
  add_candidate(family->arena, map_item(family->arena, map, key, sizeof(kernel_list), NULL), old);
}

// The bytes at their starts and ends that two names share.
static size_t common_ends(const char *left, const char *right) {
  size_t start = 0;
  while (left[start] && left[start] == right[start])
    start++;
  size_t end = 0;
  for (size_t i = strlen(left), j = strlen(right);
       i > start && j > start && left[i - 1] == right[j - 1]; i--, j--)
    end++;
  return start + end;
}

static const struct kernel *find_sibling(struct family *family, const struct kernel *new) {
  const kernel_list *siblings = map_get(&family->by_template, template_of(family->arena, new));
  const struct kernel *best = NULL;
  size_t best_score = 0;
  for (size_t i = 0; siblings && strchr(new->name, '<') && i < siblings->count; i++) {
    const struct kernel *old = siblings->items[i];
    size_t score =
        1 + common_ends(old->name, new->name) + (*is_free(family, old) ? strlen(new->name) : 0);
    if (score > best_score) {
      best = old;
      best_score = score;
    }
  }
  return best;
}

static double likeness_of_kernels(const struct differ *differ, const struct kernel *old,
                                  const struct kernel *new) {
  struct survey survey = {.kernels = {old, new}};
  make_survey(differ, &survey);
  double alike = 0;
  EACH(mark, survey.marks[NEW]) {
    if (mark->match != MATCH_SAME && mark->match != MATCH_EDITED)
      continue;
    struct fingerprint prints[SIDES] = {
        fingerprint_of(&survey.marks[OLD].items[mark->partner].place),
        fingerprint_of(&mark->place)};
    alike += common_words(&prints[OLD], &prints[NEW]);
  }
  double lines = (double)(survey.marks[OLD].count + survey.marks[NEW].count) / 2;
  arena_release(differ->scratch);
  return lines > 0 ? alike / lines : 0;
}

static const struct kernel *find_original(struct family *family, const struct kernel *new) {
  kernel_list candidates = {0};
  EACH(line, new->lines) {
    const kernel_list *holders = map_get(&family->by_line, key_of_line(line).text);
    for (size_t i = 0; holders && i < holders->count; i++)
      if (*is_free(family, holders->items[i]))
        add_candidate(family->arena, &candidates, holders->items[i]);
  }
  const struct diff *diff = family->differ->diff;
  if (diff->unpaired[OLD].count <= MOST_CANDIDATES)
    EACH(old, diff->unpaired[OLD])
      if (*is_free(family, *old))
        add_candidate(family->arena, &candidates, *old);
  const struct kernel *best = NULL;
  double best_likeness = 0;
  EACH(old, candidates) {
    double likeness = likeness_of_kernels(family->differ, *old, new);
    if (likeness >= LEAST_LIKENESS && likeness > best_likeness) {
      best = *old;
      best_likeness = likeness;
    }
  }
  return best;
}

static const struct kernel *find_renamed(struct family *family, const struct kernel *new) {
  for (enum sign sign = 0; new->values && sign < SIGNS; sign++) {
    const kernel_list *holders = map_get(&family->by_hash, key_of_sign(new, sign).text);
    for (size_t i = 0; holders && i < holders->count; i++)
      if (*is_free(family, holders->items[i]))
        return holders->items[i];
  }
  return NULL;
}

typedef const struct kernel *finder(struct family *family, const struct kernel *new);

static void pair_with(struct family *family, finder *find, enum pairing pairing) {
  struct diff *diff = family->differ->diff;
  size_t kept = 0;
  EACH(new, diff->unpaired[NEW]) {
    const struct kernel *old = find(family, *new);
    if (!old) {
      diff->unpaired[NEW].items[kept++] = *new;
      continue;
    }
    *APPEND(family->differ->arena, diff->pairs) =
        (struct kernel_pair){.kernels = {old, *new}, .pairing = pairing};
    *is_free(family, old) = false;
    // The other instances of a template that was renamed.
    add_under(family, &family->by_template, template_of(family->arena, *new), old);
  }
  diff->unpaired[NEW].count = kept;
}

void pair_relatives(const struct differ *differ) {
  struct diff *diff = differ->diff;
  struct arena arena = arena_beside(differ->arena);
  struct family family = {.differ = differ, .arena = &arena};
  EACH(old, diff->unpaired[OLD]) {
    *is_free(&family, *old) = true;
    add_under(&family, &family.by_template, template_of(&arena, *old), *old);
    EACH(line, (*old)->lines)
      add_under(&family, &family.by_line, key_of_line(line).text, *old);
    for (enum sign sign = 0; (*old)->values && sign < SIGNS; sign++)
      add_under(&family, &family.by_hash, key_of_sign(*old, sign).text, *old);
  }
  EACH(pair, diff->pairs)
    add_under(&family, &family.by_template, template_of(&arena, pair->kernels[OLD]),
              pair->kernels[OLD]);
  pair_with(&family, find_sibling, BY_TEMPLATE);
  pair_with(&family, find_original, BY_LINES);
  pair_with(&family, find_renamed, BY_LINES);
  pair_with(&family, find_sibling, BY_TEMPLATE);
  size_t kept = 0;
  EACH(old, diff->unpaired[OLD])
    if (*is_free(&family, *old))
      diff->unpaired[OLD].items[kept++] = *old;
  diff->unpaired[OLD].count = kept;
  arena_release(&arena);
}
