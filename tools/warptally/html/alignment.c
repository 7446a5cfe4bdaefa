// Lays two sides' source beside each other. The matcher pairs the lines; the most pairs that keep
// their order share rows, and any other line has a row to itself.
#include "html/parts.h"

#include "diff/fingerprint.h"
#include <string.h>

enum { LINES_AROUND = 4, LONGEST_FILLED_GAP = 8 };

static int compare_each_place(const void *a, const void *b) {
  return compare_places(a, b);
}

static bool in_one_file(struct place left, struct place right) {
  left.line = right.line;
  return !compare_places(&left, &right);
}

static void add_context(struct arena *arena, landmarks *marks, struct place place, uint32_t from,
                        uint32_t to) {
  for (place.line = from; place.line <= to; place.line++) {
    place.text = source_line(place.source, place.line);
    if (!place.text)
      return;
    APPEND(arena, *marks)->place = place;
  }
}

static bool ends_function(const struct place *place, uint32_t line) {
  const char *text = source_line(place->source, line);
  return text && *text == '}';
}

static landmarks add_surroundings(struct arena *arena, place_list places) {
  SORT(places, compare_each_place);
  landmarks marks = {0};
  EACH(place, places) {
    const struct place *next = place + 1 < places.items + places.count ? place + 1 : NULL;
    if (!place->file || (next && !compare_places(place, next)))
      continue;
    uint32_t from = place->line;
    uint32_t to = place->line;
    while (from > 1 && place->line - from < LINES_AROUND && !ends_function(place, from - 1))
      from--;
    while (to - place->line < LINES_AROUND && !ends_function(place, to))
      to++;
    const struct place *last = marks.count ? &marks.items[marks.count - 1].place : NULL;
    if (last && in_one_file(*last, *place) && from <= last->line + LONGEST_FILLED_GAP)
      from = last->line + 1;
    if (next && in_one_file(*place, *next) && to >= next->line)
      to = next->line - 1;
    if (place->line)
      add_context(arena, &marks, *place, from, place->line - 1);
    APPEND(arena, marks)->place = *place;
    add_context(arena, &marks, *place, place->line + 1, to);
  }
  return marks;
}

static struct landmark *find_mark(landmarks marks, const struct place *place) {
  _Static_assert(offsetof(struct landmark, place) == 0, "a landmark compares as its place");
  return place && marks.count
             ? bsearch(place, marks.items, marks.count, sizeof *marks.items, compare_each_place)
             : NULL;
}

// The same line in the other run, if it lies as far from the partner of `guide`, or without one at
// the same place.
static struct place twin_of(const struct landmark *mark, const struct landmark *guide,
                            landmarks others, const struct run *other) {
  struct place twin = mark->place;
  if (guide && guide->partner < others.count && in_one_file(guide->place, mark->place)) {
    twin = others.items[guide->partner].place;
    twin.line += mark->place.line - guide->place.line;
  } else {
    twin.source = source_named(other, twin.file);
  }
  twin.text = source_line(twin.source, twin.line);
  return twin.text && mark->place.text && !strcmp(twin.text, mark->place.text) ? twin
                                                                               : (struct place){0};
}

static void add_twins(struct arena *arena, landmarks own, landmarks others, const struct run *other,
                      landmarks *all) {
  for (int is_upward = 0; is_upward < 2; is_upward++) {
    const struct landmark *guide = NULL;
    for (size_t i = 0; i < own.count; i++) {
      const struct landmark *mark = &own.items[is_upward ? own.count - 1 - i : i];
      guide = mark->match == MATCH_SAME ? mark : guide;
      struct place twin = twin_of(mark, guide, others, other);
      if (twin.file && !find_mark(others, &twin))
        APPEND(arena, *all)->place = twin;
    }
  }
}

// A line that only one run came near is not thereby missing from the other.
static void widen_to_both(struct arena *arena, const struct run runs[SIDES],
                          landmarks marks[SIDES]) {
  landmarks wider[SIDES] = {0};
  match_lines(arena, marks);
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(mark, marks[side])
      APPEND(arena, wider[side])->place = mark->place;
    add_twins(arena, marks[other_side(side)], marks[side], &runs[side], &wider[side]);
    SORT(wider[side], compare_each_place);
  }
  for (enum side side = OLD; side < SIDES; side++) {
    marks[side] = (landmarks){wider[side].items, 0};
    EACH(mark, wider[side])
      if (!marks[side].count ||
          compare_places(&marks[side].items[marks[side].count - 1].place, &mark->place))
        marks[side].items[marks[side].count++] = *mark;
  }
}

static void part_from_partner(const landmarks marks[SIDES], enum side side, struct landmark *mark) {
  if (mark->partner != NO_PARTNER)
    marks[other_side(side)].items[mark->partner].partner = NO_PARTNER;
  mark->partner = NO_PARTNER;
}

// The matcher does not read blank lines and comments, so it may have paired any two.
static void part_lines_without_code(const landmarks marks[SIDES]) {
  for (enum side side = OLD; side < SIDES; side++)
    EACH(mark, marks[side])
      if (mark->place.text && !hash_code(mark->place.text))
        part_from_partner(marks, side, mark);
}

// With more lines to choose from, the matcher may have paired these otherwise than the diff did.
static void keep_pairs(const landmarks marks[SIDES], const struct line_change *change) {
  struct landmark *own[SIDES];
  for (enum side side = OLD; side < SIDES; side++) {
    own[side] = find_mark(marks[side], change->places[side]);
    if (!own[side])
      return;
  }
  for (enum side side = OLD; side < SIDES; side++)
    part_from_partner(marks, side, own[side]);
  for (enum side side = OLD; side < SIDES; side++) {
    own[side]->partner = (size_t)(own[other_side(side)] - marks[other_side(side)].items);
    own[side]->match = change->match;
  }
}

// Flags the old lines of a longest run whose partners ascend, found by patience sorting.
static bool *find_anchors(struct arena *arena, landmarks old) {
  size_t *tops = ARENA_NEW(arena, size_t, old.count);
  size_t *below = ARENA_NEW(arena, size_t, old.count);
  size_t piles = 0;
  for (size_t i = 0; i < old.count; i++) {
    if (old.items[i].partner == NO_PARTNER)
      continue;
    size_t low = 0;
    for (size_t high = piles; low < high;) {
      size_t middle = (low + high) / 2;
      if (old.items[tops[middle]].partner < old.items[i].partner)
        low = middle + 1;
      else
        high = middle;
    }
    below[i] = low ? tops[low - 1] : NO_PARTNER;
    tops[low] = i;
    piles += low == piles;
  }
  bool *anchors = ARENA_NEW(arena, bool, old.count);
  for (size_t i = piles ? tops[piles - 1] : NO_PARTNER; i != NO_PARTNER; i = below[i])
    anchors[i] = true;
  return anchors;
}

static void add_alone(struct arena *arena, aligned_rows *rows, const landmarks marks[SIDES],
                      enum side side, size_t index) {
  const struct landmark *mark = &marks[side].items[index];
  struct aligned_row *row = APPEND(arena, *rows);
  row->places[side] = &mark->place;
  if (mark->partner == NO_PARTNER)
    return;
  row->moved = &marks[other_side(side)].items[mark->partner].place;
  row->is_same = mark->match == MATCH_SAME;
}

static bool are_twins(const struct landmark *old, const struct landmark *new) {
  return old->partner == NO_PARTNER && new->partner == NO_PARTNER && old->place.text &&
         new->place.text && !strcmp(old->place.text, new->place.text);
}

// Adds the lines from `at` up to `until`, none of which is an anchor.
static void add_between(struct arena *arena, aligned_rows *rows, const landmarks marks[SIDES],
                        size_t at[SIDES], const size_t until[SIDES]) {
  while (at[OLD] < until[OLD] || at[NEW] < until[NEW]) {
    size_t olds = until[OLD] - at[OLD];
    size_t news = until[NEW] - at[NEW];
    if (olds && news && are_twins(&marks[OLD].items[at[OLD]], &marks[NEW].items[at[NEW]])) {
      *APPEND(arena, *rows) = (struct aligned_row){
          {&marks[OLD].items[at[OLD]++].place, &marks[NEW].items[at[NEW]++].place}, NULL, true};
    } else {
      enum side side = olds >= news ? OLD : NEW;
      add_alone(arena, rows, marks, side, at[side]++);
    }
  }
}

aligned_rows align_places(struct arena *arena, const struct run runs[SIDES],
                          const place_list places[SIDES], const struct kernel_pair *pair) {
  landmarks marks[SIDES] = {add_surroundings(arena, places[OLD]),
                            add_surroundings(arena, places[NEW])};
  widen_to_both(arena, runs, marks);
  match_lines(arena, marks);
  part_lines_without_code(marks);
  if (pair)
    EACH(change, pair->lines)
      keep_pairs(marks, change);
  const bool *anchors = find_anchors(arena, marks[OLD]);
  aligned_rows rows = {0};
  size_t at[SIDES] = {0};
  for (size_t i = 0; i < marks[OLD].count; i++) {
    const struct landmark *old = &marks[OLD].items[i];
    if (!anchors[i])
      continue;
    add_between(arena, &rows, marks, at, (size_t[]){i, old->partner});
    *APPEND(arena, rows) = (struct aligned_row){
        {&old->place, &marks[NEW].items[old->partner].place}, NULL, old->match == MATCH_SAME};
    at[OLD]++;
    at[NEW]++;
  }
  add_between(arena, &rows, marks, at, (size_t[]){marks[OLD].count, marks[NEW].count});
  return rows;
}
