// Holds leaks and refused frees against the baseline's.
#include "check/suspects.h"

#include "support/units.h"
#include <math.h>
#include <string.h>

// Of the shorter line's words, so that a call may be wrapped in a test.
#define LEAST_SHARED_WORDS 0.5

enum { MOST_TRIED = 4096 };

struct ledger {
  struct checker *checker;
  bool has_same_sums; // The two runs leak just as much in all.
};

// A loop that leaks its last buffer leaks a larger share of fewer, and one that leaks all leaks
// more of more.
static bool leaks_larger_share(const struct host_line *new, const struct host_line *old) {
  return new->leaked.count > old->leaked.count &&
         new->leaked.count * old->count >= LEAST_RISE * old->leaked.count * new->count;
}

static bool leaks_more(const struct input *input, const struct host_line *new,
                       const struct host_line *old) {
  if (!old->leaked.count)
    return true;
  struct leak rise = {new->leaked.count / old->leaked.count,
                      new->leaked.bytes / fmax(1, old->leaked.bytes)};
  if (!input->has_other_size && !input->has_other_length)
    return rise.count >= LEAST_RISE || rise.bytes >= LEAST_RISE;
  if (leaks_larger_share(new, old))
    return true;
  if (input->has_other_size)
    return new->match != MATCH_SAME &&
           rise.bytes >= LEAST_RISE_WITH_INPUT * fmax(input->work_growth, input->buffer_growth);
  // A longer run may leak for each further launch, but no larger buffers than its lines grew.
  double count =
      fmax(old->leaked.count * input->launch_growth, old->leaked.count + input->further_launches);
  return new->leaked.count >= LEAST_RISE_WITH_INPUT * count ||
         rise.bytes >= LEAST_RISE * fmax(rise.count, input->launch_growth);
}

static double likeness(const struct host_line *left, const struct host_line *right) {
  struct fingerprint prints[SIDES] = {fingerprint_of(&left->place), fingerprint_of(&right->place)};
  return contained_words(&prints[OLD], &prints[NEW]);
}

// A line that was rewritten, or that the matcher took for its twin. One that is more like a line
// that did not leak has lost its free.
static bool may_be_same_leak(const struct ledger *ledger, const struct host_line *new,
                             const struct host_line *old) {
  if (hash_code(old->place.text) == hash_code(new->place.text))
    return true;
  if (old->match == MATCH_SAME || new->match == MATCH_SAME)
    return false;
  double own = likeness(old, new);
  if (new->partner && !new->partner->leaked.count &&
      likeness(new->partner, new) > fmax(own, LEAST_SHARED_WORDS))
    return false;
  return own >= LEAST_SHARED_WORDS || ledger->has_same_sums;
}

// Lines may be joined in a helper or parted, so it draws on several, and on each only as it needs.
static bool is_known_leak(const struct ledger *ledger, const struct host_line *new) {
  const struct input *input = &ledger->checker->input;
  host_lines olds = ledger->checker->host_lines[OLD];
  struct host_line sum = partner_of(new);
  if (sum.leaked.count && new->match == MATCH_EDITED &&
      !may_be_same_leak(ledger, new, new->partner))
    sum = (struct host_line){0};
  if (!sum.leaked.count)
    sum.count = 0;
  for (size_t i = 0; i < olds.count && i < MOST_TRIED && leaks_more(input, new, &sum); i++) {
    struct host_line *old = &olds.items[i];
    double spare = old->leaked.count - partner_of(old).leaked.count - old->taken_count;
    double count = fmin(spare, new->leaked.count - sum.leaked.count);
    if (count <= 0 || !may_be_same_leak(ledger, new, old))
      continue;
    struct host_line more = sum;
    more.count += old->count * count / old->leaked.count;
    more.leaked.count += count;
    more.leaked.bytes += old->leaked.bytes * count / old->leaked.count;
    // One that is too small is left for another line.
    if (more.leaked.count >= new->leaked.count && leaks_more(input, new, &more))
      continue;
    old->taken_count += count;
    sum = more;
  }
  return !leaks_more(input, new, &sum);
}

static void check_host_finding(const struct ledger *ledger, struct finding finding) {
  struct checker *checker = ledger->checker;
  const struct host_line *new = find_host_line(checker->host_lines[NEW], finding.place);
  struct host_line old = partner_of(new);
  if (finding.is_error ? old.refusals > 0 : is_known_leak(ledger, new)) {
    checker->check->known++;
    return;
  }
  if (!finding.is_error && !has_checked_leaks(checker->check->baseline)) {
    add_aside(checker, "baseline", finding, "the baseline's leaks are not known");
    return;
  }
  const char *before =
      old.leaked.count && !finding.is_error
          ? arena_printf(checker->arena, "the baseline leaked %s, in %.0f of %.0f allocations",
                         format_bytes(round_to_count(old.leaked.bytes)).text, old.leaked.count,
                         old.count)
          : "the baseline had none here";
  finding.message = arena_printf(checker->arena, "%s; %s", finding.message, before);
  add_failure(checker, "baseline", &finding);
}

static bool have_same_sums(const host_lines lines[SIDES]) {
  struct leak sums[SIDES] = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(line, lines[side]) {
      sums[side].count += line->leaked.count;
      sums[side].bytes += line->leaked.bytes;
    }
  }
  return sums[OLD].count == sums[NEW].count && sums[OLD].bytes == sums[NEW].bytes;
}

bool compare_leaks(struct checker *checker) {
  const struct ledger ledger = {checker, have_same_sums(checker->host_lines)};
  EACH(finding, checker->check->report->findings)
    if (finding->is_error || !strcmp(finding->kind, "leak"))
      check_host_finding(&ledger, *finding);
  if (checker->checks_leaks && has_checked_leaks(checker->check->baseline))
    return true;
  add_caution(checker, "leaks-not-compared",
              "not compared: leaks, since they were not looked for in both runs");
  return false;
}
