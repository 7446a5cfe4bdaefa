// A line that is split, rewritten or moved to another kernel takes its waste along. That is no
// regression unless it is more.
#include "check/suspects.h"

#define LEAST_COMMON_WORDS 0.5
// The scale of two inputs is only an estimate.
#define MOST_GROWTH 2

// For one suspect, so that the work grows no faster than their number.
enum { MOST_TRIED = 1024 };

static bool is_no_worse(const struct suspect *suspect, const struct waste *old) {
  const struct waste *new = suspect->waste;
  return old && (!has_risen(new, old, LEAST_RISE) || is_only_narrower(suspect->bout, new, old));
}

static bool may_come_from(const struct suspect *suspect, const struct fingerprint *print,
                          const struct vanished *vanished) {
  const struct waste *new = suspect->waste;
  const struct waste *old = vanished->waste;
  if (old->kind != new->kind || !is_no_worse(suspect, old) ||
      new->cost > MOST_GROWTH * suspect->bout->scale * old->cost)
    return false;
  if (old->kernel == suspect->bout->kernels[OLD])
    return suspect->match != MATCH_SAME || old->line == suspect->old_line;
  return suspect->match != MATCH_SAME &&
         common_words(&vanished->print, print) >= LEAST_COMMON_WORDS;
}

// What is taken at the start of the list is dropped, since moved code mostly keeps its order.
static bool take_from(const struct suspect *suspect, vanished_list *list) {
  for (; list->count && list->items[0]->is_taken; list->count--)
    list->items++;
  struct fingerprint print = fingerprint_of(&suspect->waste->line->place);
  for (size_t i = 0; i < list->count && i < MOST_TRIED; i++) {
    struct vanished *vanished = list->items[i];
    if (!vanished->is_taken && may_come_from(suspect, &print, vanished)) {
      vanished->is_taken = true;
      return true;
    }
  }
  return false;
}

// As when a loop is unrolled by hand: there are more such accesses, but the kernel wastes no more.
static bool is_spread(const struct suspect *suspect) {
  const struct bout *bout = suspect->bout;
  const struct waste *new = suspect->waste;
  double more = bout->costs[NEW][new->kind] - bout->scale * bout->costs[OLD][new->kind];
  return !suspect->old && is_no_worse(suspect, bout->old_worst[new->kind]) && more < new->cost / 2;
}

bool has_moved_here(const struct suspect *suspect, vanished_list *everywhere) {
  return take_from(suspect, &suspect->bout->vanished) || is_spread(suspect) ||
         (!suspect->old && take_from(suspect, everywhere));
}
