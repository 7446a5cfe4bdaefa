// Holds leaks, refused frees and the peak against the baseline's.
#include "check/suspects.h"

#include "diff/fingerprint.h"
#include "memory/memory.h"
#include "support/units.h"
#include <math.h>
#include <string.h>

// As for findings about lifetimes.
#define LEAST_PEAK_BYTES (512 << 10)

// All that is known of one line of host code.
struct host_line {
  struct place place;
  double count;
  double bytes;
  double leaked_count;
  double bytes_at_peak;
  double idle_bytes; // Those of them that were not yet needed, or no longer.
  double refusals;
  enum match match;
  const struct host_line *partner; // In the other run; may be null.
  bool is_taken;                   // Its leak has been found again.
};

typedef LIST(struct host_line) host_lines;

struct allocations {
  host_lines lines[SIDES];
};

static int compare_host_lines(const void *a, const void *b) {
  return compare_places(&((const struct host_line *)a)->place,
                        &((const struct host_line *)b)->place);
}

// The buffer whose allocation makes the peak has had no use yet either, and is not idle for that.
static double idle_bytes_of(const struct lifetime_tally tallies[ASPECTS]) {
  double idle =
      (double)tallies[ASPECT_DEAD_AT_PEAK].bytes + (double)tallies[ASPECT_OUTWAITING].bytes;
  return fmin((double)tallies[ASPECT_AT_PEAK].bytes,
              fmax(idle, (double)tallies[ASPECT_UNUSED].bytes));
}

static host_lines list_host_lines(struct arena *arena, const struct report *report) {
  host_lines all = {0};
  EACH(each, report->allocations.list)
    *APPEND(arena, all) = (struct host_line){.place = place_of_calls(*each),
                                             .count = (double)(*each)->count,
                                             .bytes = (double)(*each)->bytes,
                                             .leaked_count = (double)(*each)->live_count};
  EACH(finding, report->findings)
    if (finding->is_error)
      *APPEND(arena, all) = (struct host_line){.place = finding->place, .refusals = 1};
  for (size_t i = 0; report->memory && i < report->memory->rows.count; i++) {
    const struct provenance *origin = &report->memory->rows.items[i]->origin;
    const struct lifetime_tally *tallies = origin->tallies;
    *APPEND(arena, all) = (struct host_line){.place = place_of_frame(origin->frame),
                                             .bytes_at_peak = (double)tallies[ASPECT_AT_PEAK].bytes,
                                             .idle_bytes = idle_bytes_of(tallies)};
  }
  SORT(all, compare_host_lines);
  host_lines merged = {ARENA_NEW(arena, struct host_line, all.count), 0};
  EACH(line, all) {
    struct host_line *last = merged.count ? &merged.items[merged.count - 1] : NULL;
    if (!last || compare_host_lines(last, line)) {
      merged.items[merged.count++] = *line;
      continue;
    }
    last->count += line->count;
    last->bytes += line->bytes;
    last->leaked_count += line->leaked_count;
    last->bytes_at_peak += line->bytes_at_peak;
    last->idle_bytes += line->idle_bytes;
    last->refusals += line->refusals;
  }
  return merged;
}

// An empty one if it has none.
static struct host_line partner_of(const struct host_line *line) {
  return line->partner ? *line->partner : (struct host_line){0};
}

bool match_allocations(struct checker *checker) {
  struct allocations *all = ARENA_NEW(checker->arena, struct allocations, 1);
  struct arena *scratch = checker->differ.scratch;
  landmarks marks[SIDES] = {0};
  checker->allocations = all;
  for (enum side side = OLD; side < SIDES; side++) {
    all->lines[side] = list_host_lines(checker->arena, checker->diff.reports[side]);
    EACH(line, all->lines[side])
      *APPEND(scratch, marks[side]) = (struct landmark){.place = line->place};
  }
  match_lines(scratch, marks);
  bool is_resized = false;
  EACH(mark, marks[NEW]) {
    if (!mark->match)
      continue;
    struct host_line *old = &all->lines[OLD].items[mark->partner];
    struct host_line *new = &all->lines[NEW].items[mark - marks[NEW].items];
    old->match = new->match = mark->match;
    old->partner = new;
    new->partner = old;
    is_resized |= mark->match == MATCH_SAME && old->bytes != new->bytes;
  }
  arena_release(scratch);
  return is_resized;
}

// A loop that leaks its last buffer leaks a larger share of fewer, and one that leaks all leaks
// more of more.
static bool leaks_more(const struct host_line *new, struct host_line old) {
  return new->leaked_count > old.leaked_count &&
         new->leaked_count * old.count >= LEAST_RISE * old.leaked_count * new->count;
}

// A leak whose line was rewritten, or that the matcher took for its twin.
static bool take_old_leak(struct allocations *all, const struct host_line *new) {
  enum { MOST_TRIED = 4096 };
  for (size_t i = 0; i < all->lines[OLD].count && i < MOST_TRIED; i++) {
    struct host_line *old = &all->lines[OLD].items[i];
    if (!old->leaked_count || old->is_taken || leaks_more(new, *old) ||
        partner_of(old).leaked_count)
      continue;
    if (hash_code(old->place.text) == hash_code(new->place.text) ||
        (old->match != MATCH_SAME && new->match != MATCH_SAME))
      return old->is_taken = true;
  }
  return false;
}

static void check_host_finding(struct checker *checker, struct finding finding) {
  struct allocations *all = checker->allocations;
  const struct host_line *new =
      bsearch(&(struct host_line){.place = finding.place}, all->lines[NEW].items,
              all->lines[NEW].count, sizeof *new, compare_host_lines);
  struct host_line old = partner_of(new);
  if (finding.is_error ? old.refusals > 0 : !leaks_more(new, old) || take_old_leak(all, new)) {
    checker->check->known++;
    return;
  }
  const char *before = old.leaked_count && !finding.is_error
                           ? arena_printf(checker->arena, "the baseline leaked %.0f of %.0f",
                                          old.leaked_count, old.count)
                           : "the baseline had none here";
  if (!finding.is_error && !has_checked_leaks(checker->check->baseline)) {
    add_aside(checker, "baseline", finding, "the baseline's leaks are not known");
    return;
  }
  finding.message = arena_printf(checker->arena, "%s; %s", finding.message, before);
  add_failure(checker, "baseline", &finding);
}

// The peak over what the program needs at once. Zero if that is unknown.
static double slack_of(const struct report *report) {
  const struct peaks *peaks = report->memory ? &report->memory->peaks : NULL;
  return peaks && peaks->has_lower && peaks->allocations_moved && !peaks->has_unknown_work
             ? fmax(1, (double)report->peak_bytes / (double)peaks->allocations_moved)
             : 0;
}

// The line that has most added to the idle part of the peak, or else to the peak.
static struct place blame_for_peak(const struct checker *checker, bool by_idleness) {
  const struct allocations *all = checker->allocations;
  const struct check *check = checker->check;
  double scale = checker->has_other_input && by_idleness
                     ? (double)check->report->memory->peaks.allocations_moved /
                           (double)check->baseline->memory->peaks.allocations_moved
                     : 1;
  struct place place = {0};
  double most[2] = {0};
  EACH(line, all->lines[NEW]) {
    struct host_line old = partner_of(line);
    double more[2] = {by_idleness ? fmax(0, line->idle_bytes - scale * old.idle_bytes) : 0,
                      check->report->memory ? line->bytes_at_peak - scale * old.bytes_at_peak
                                            : line->bytes - old.bytes};
    if (more[0] > most[0] || (more[0] == most[0] && more[1] > most[1])) {
      memcpy(most, more, sizeof most);
      place = line->place;
    }
  }
  return place;
}

static void fail_peak(struct checker *checker, struct breach breach, bool by_idleness,
                      const char *message) {
  static const char *const causes[] = {"late-free", "early-allocation", "unused-allocation",
                                       "leak"};
  struct finding finding = {
      .kind = "peak-memory",
      .place = blame_for_peak(checker, by_idleness),
      .message = message,
      .evidence = by_idleness ? "of what is held at the peak without need, most is allocated here"
                              : "what is allocated here has grown most",
      .advice = "`warptally report --memory` shows what is held at the peak"};
  if (!finding.place.file)
    finding.evidence = NULL;
  struct diagnostic *diagnostic = add_failure(checker, "baseline", &finding);
  diagnostic->breach = breach;
  for (size_t i = 0; !diagnostic->acceptance && i < sizeof causes / sizeof *causes; i++)
    diagnostic->acceptance =
        acceptance_at(checker->check->report->acceptor, causes[i], &finding.place);
}

// Returns whether the two compare.
static bool check_peak(struct checker *checker) {
  const struct report *old = checker->check->baseline;
  const struct report *new = checker->check->report;
  double peaks[SIDES] = {(double)old->peak_bytes, (double)new->peak_bytes};
  double slacks[SIDES] = {slack_of(old), slack_of(new)};
  bool has_slacks = slacks[OLD] > 0 && slacks[NEW] > 0;
  if (!old->has_peak || !new->has_peak || (checker->has_other_input && !has_slacks))
    return false;
  double idle = has_slacks ? peaks[NEW] - peaks[NEW] / slacks[NEW] : 0;
  double old_idle = has_slacks ? peaks[OLD] - peaks[OLD] / slacks[OLD] : 0;
  // With another input, either the idle or the needed part may have stayed as it was.
  bool is_input =
      checker->has_other_input && (slacks[NEW] - 1 < LEAST_RISE_WITH_INPUT * (slacks[OLD] - 1) ||
                                   (peaks[NEW] < peaks[OLD] && idle < LEAST_RISE * old_idle));
  if (has_slacks && slacks[NEW] >= LEAST_RISE * slacks[OLD] && idle >= LEAST_PEAK_BYTES &&
      (checker->has_other_input ? !is_input : peaks[NEW] > peaks[OLD]))
    fail_peak(checker, (struct breach){"peak_over_needed", slacks[NEW], true, slacks[OLD]}, true,
              arena_printf(checker->arena,
                           "peak device memory is %s, %.2f times what the program needs at once; "
                           "the baseline had %.2f times",
                           format_bytes(new->peak_bytes).text, slacks[NEW], slacks[OLD]));
  else if (!checker->has_other_input && peaks[NEW] >= LEAST_RISE * peaks[OLD] &&
           peaks[NEW] - peaks[OLD] >= LEAST_PEAK_BYTES)
    fail_peak(checker, (struct breach){"peak_bytes", peaks[NEW], true, peaks[OLD]}, false,
              arena_printf(checker->arena,
                           "peak device memory is %s; the baseline had %s for the same launches",
                           format_bytes(new->peak_bytes).text, format_bytes(old->peak_bytes).text));
  return true;
}

void check_allocations(struct checker *checker) {
  struct check *check = checker->check;
  const char **checked = &check->checked.items[check->checked.count - 1];
  EACH(finding, check->report->findings)
    if (finding->is_error || !strcmp(finding->kind, "leak"))
      check_host_finding(checker, *finding);
  if (check_peak(checker))
    *checked = arena_printf(checker->arena, "%s, peak memory", *checked);
  else
    add_caution(checker, "peak-not-compared",
                "not compared: peak memory, since it is not known what both runs needed");
  if (checker->checks_leaks && has_checked_leaks(check->baseline))
    *checked = arena_printf(checker->arena, "%s, leaks", *checked);
  else
    add_caution(checker, "leaks-not-compared",
                "not compared: leaks, since they were not looked for in both runs");
}
