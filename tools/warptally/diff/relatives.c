#include "diff/relatives.h"

#include "diff/choice.h"
#include "diff/fingerprint.h"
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
  struct map is_free;
};

const char *template_of(struct arena *arena, const struct kernel *kernel) {
  return arena_printf(arena, "%.*s", (int)strcspn(kernel->name, "<"), kernel->name);
}

static struct key key_of_line(const struct line *line) {
  return make_key("%" PRIx64, hash_code(line->place.text));
}

static bool *is_free(struct family *family, const struct kernel *old) {
  return map_item(family->arena, &family->is_free, make_key("%p", (const void *)old).text,
                  sizeof(bool), NULL);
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

static void pair_with(struct family *family, enum pairing pairing) {
  struct diff *diff = family->differ->diff;
  size_t kept = 0;
  EACH(new, diff->unpaired[NEW]) {
    const struct kernel *old =
        (pairing == BY_TEMPLATE ? find_sibling : find_original)(family, *new);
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
  }
  EACH(pair, diff->pairs)
    add_under(&family, &family.by_template, template_of(&arena, pair->kernels[OLD]),
              pair->kernels[OLD]);
  pair_with(&family, BY_TEMPLATE);
  pair_with(&family, BY_LINES);
  pair_with(&family, BY_TEMPLATE);
  size_t kept = 0;
  EACH(old, diff->unpaired[OLD])
    if (*is_free(&family, *old))
      diff->unpaired[OLD].items[kept++] = *old;
  diff->unpaired[OLD].count = kept;
  arena_release(&arena);
}
