#include "check/host_lines.h"

#include "memory/memory.h"
#include <math.h>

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
    *APPEND(arena, all) =
        (struct host_line){.place = place_of_calls(*each),
                           .count = (double)(*each)->count,
                           .bytes = (double)(*each)->bytes,
                           .leaked = {(double)(*each)->live_count, (double)(*each)->live_bytes}};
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
    last->leaked.count += line->leaked.count;
    last->leaked.bytes += line->leaked.bytes;
    last->bytes_at_peak += line->bytes_at_peak;
    last->idle_bytes += line->idle_bytes;
    last->refusals += line->refusals;
  }
  return merged;
}

void match_host_lines(const struct differ *differ, host_lines lines[SIDES]) {
  landmarks marks[SIDES] = {0};
  for (enum side side = OLD; side < SIDES; side++) {
    lines[side] = list_host_lines(differ->arena, differ->diff->reports[side]);
    EACH(line, lines[side])
      *APPEND(differ->scratch, marks[side]) = (struct landmark){.place = line->place};
  }
  match_lines(differ->scratch, marks);
  EACH(mark, marks[NEW]) {
    if (!mark->match)
      continue;
    struct host_line *old = &lines[OLD].items[mark->partner];
    struct host_line *new = &lines[NEW].items[mark - marks[NEW].items];
    old->match = new->match = mark->match;
    old->partner = new;
    new->partner = old;
  }
  arena_release(differ->scratch);
}

const struct host_line *find_host_line(host_lines lines, struct place place) {
  return bsearch(&(struct host_line){.place = place}, lines.items, lines.count, sizeof *lines.items,
                 compare_host_lines);
}
