// Holds the peak of device memory against the baseline's.
#include "check/suspects.h"

#include "memory/memory.h"
#include "support/units.h"
#include <math.h>
#include <string.h>

// As for findings about lifetimes.
#define LEAST_PEAK_BYTES (512 << 10)

// The peak over what the program needs at once. Zero if that is unknown.
static double slack_of(const struct report *report) {
  const struct peaks *peaks = report->memory ? &report->memory->peaks : NULL;
  return peaks && peaks->has_lower && peaks->allocations_moved && !peaks->has_unknown_work
             ? fmax(1, (double)report->peak_bytes / (double)peaks->allocations_moved)
             : 0;
}

// The line that has most added to the idle part of the peak, or else to the peak.
static struct place blame_for_peak(const struct checker *checker, bool by_idleness) {
  const struct check *check = checker->check;
  double scale = is_other_input(&checker->input) && by_idleness
                     ? (double)check->report->memory->peaks.allocations_moved /
                           (double)check->baseline->memory->peaks.allocations_moved
                     : 1;
  struct place place = {0};
  double most[2] = {0};
  EACH(line, checker->host_lines[NEW]) {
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

// Whether more of the peak is held without need. It then fails.
static bool fail_slack(struct checker *checker, const double peaks[SIDES],
                       const double slacks[SIDES]) {
  double idle = peaks[NEW] - peaks[NEW] / slacks[NEW];
  double old_idle = peaks[OLD] - peaks[OLD] / slacks[OLD];
  // With another input, either the idle or the needed part may have stayed as it was.
  bool is_excused = is_other_input(&checker->input)
                        ? slacks[NEW] - 1 < LEAST_RISE_WITH_INPUT * (slacks[OLD] - 1) ||
                              (peaks[NEW] < peaks[OLD] && idle < LEAST_RISE * old_idle)
                        : peaks[NEW] <= peaks[OLD];
  if (slacks[NEW] < LEAST_RISE * slacks[OLD] || idle < LEAST_PEAK_BYTES || is_excused)
    return false;
  fail_peak(checker, (struct breach){"peak_over_needed", slacks[NEW], true, slacks[OLD]}, true,
            arena_printf(checker->arena,
                         "peak device memory is %s, %.2f times what the program needs at once; "
                         "the baseline had %.2f times",
                         format_bytes(checker->check->report->peak_bytes).text, slacks[NEW],
                         slacks[OLD]));
  return true;
}

// The most that the input can have made of the peak. A line that is as it was may follow the input
// in any way, as with its square.
static double most_growth(const struct input *input) {
  if (input->has_other_size)
    return LEAST_RISE_WITH_INPUT * fmax(input->work_growth, input->buffer_growth);
  if (input->has_other_length)
    return LEAST_RISE * fmax(input->work_growth, input->launch_growth);
  return LEAST_RISE;
}

bool compare_peaks(struct checker *checker) {
  const struct input *input = &checker->input;
  const struct report *old = checker->check->baseline;
  const struct report *new = checker->check->report;
  double peaks[SIDES] = {(double)old->peak_bytes, (double)new->peak_bytes};
  double slacks[SIDES] = {slack_of(old), slack_of(new)};
  bool has_peaks = old->has_peak && new->has_peak;
  bool has_slacks = has_peaks && slacks[OLD] > 0 && slacks[NEW] > 0;
  if (has_slacks && fail_slack(checker, peaks, slacks))
    return true;
  if (has_peaks && peaks[NEW] >= LEAST_RISE * input->work_growth * peaks[OLD] &&
      peaks[NEW] - peaks[OLD] >= LEAST_PEAK_BYTES) {
    const char *message = arena_printf(
        checker->arena, "peak device memory is %s; the baseline had %s%s",
        format_bytes(new->peak_bytes).text, format_bytes(old->peak_bytes).text,
        is_other_input(input)
            ? arena_printf(checker->arena, ", and the work is at most %.2f times as much",
                           input->work_growth)
            : " for the same input");
    if (peaks[NEW] >= most_growth(input) * peaks[OLD]) {
      fail_peak(checker, (struct breach){"peak_bytes", peaks[NEW], true, peaks[OLD]}, false,
                message);
      return true;
    }
    add_caution(checker, "peak-outgrew-work",
                arena_printf(checker->arena,
                             "%s; another input may explain that, and --same-input rules it out",
                             message));
    return false;
  }
  if (has_slacks || (has_peaks && !is_other_input(input)))
    return true;
  add_caution(checker, "peak-not-compared",
              "not compared: peak memory, since it is not known what both runs needed");
  return false;
}
