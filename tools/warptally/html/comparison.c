// What a diff adds to its two runs.
#include "html/parts.h"

#include "output/diff.h"

static void put_tone(struct json *json, enum style style) {
  static const char *const tones[] = {
      [STYLE_DIM] = "same", [STYLE_ALERT] = "worse", [STYLE_ADVICE] = "better"};
  put_string(json, "tone", tones[style] ? tones[style] : "other");
}

static void put_change(struct run *run, const char *key, const struct change *change) {
  struct json *json = run->json;
  open_nested(json, key, '{');
  put_string(json, "section", change->section);
  put_string(json, "label", change->label ? change->label : change->name);
  for (enum side side = OLD; side < SIDES; side++)
    put_string(json, side_names[side], describe_amount(run->words.arena, change, side));
  put_string(json, "change", describe_change(run->words.arena, change));
  put_tone(json, style_of_change(change));
  close_nested(json, '}');
}

static void put_changes(struct run *run, const char *key, changes rows) {
  open_nested(run->json, key, '[');
  EACH(row, rows)
    put_change(run, NULL, row);
  close_nested(run->json, ']');
}

static void put_notes(struct json *json, note_list notes) {
  open_nested(json, "notes", '[');
  EACH(note, notes)
    put_string(json, NULL, note->message);
  close_nested(json, ']');
}

static void put_places(struct run runs[SIDES], const struct place *const places[SIDES]) {
  open_nested(runs->json, "places", '[');
  for (enum side side = OLD; side < SIDES; side++)
    put_place_of(&runs[side], NULL, places[side] ? *places[side] : (struct place){0});
  close_nested(runs->json, ']');
}

static void put_term(struct json *json, const struct term *term) {
  put_string(json, "label", term->label);
  put_tone(json, term->style);
}

static void put_changed_lines(struct run runs[SIDES], const struct kernel_pair *pair) {
  struct json *json = runs->json;
  put_flag(json, "compares_lines", pair->compares_lines);
  open_nested(json, "lines", '[');
  EACH(line, pair->lines) {
    open_nested(json, NULL, '{');
    put_places(runs, line->places);
    put_term(json, &trend_terms[line->trend]);
    put_flag(json, "is_side_effect", line->is_side_effect);
    put_changes(runs, "changes", line->rows);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_rows(struct run runs[SIDES], aligned_rows rows) {
  open_nested(runs->json, "rows", '[');
  EACH(row, rows) {
    open_nested(runs->json, NULL, '{');
    put_places(runs, row->places);
    if (row->moved)
      put_place_of(&runs[row->places[OLD] ? NEW : OLD], "moved", *row->moved);
    put_flag(runs->json, "is_same", row->is_same);
    close_nested(runs->json, '}');
  }
  close_nested(runs->json, ']');
}

// Those of a kernel's findings, or of host code's, by its address.
static place_list *places_of(struct arena *arena, struct map *by_kernel,
                             const struct kernel *kernel) {
  return map_item(arena, by_kernel, key_of_pointer(kernel).text, sizeof(place_list), NULL);
}

static place_list list_places(struct arena *arena, const struct kernel *kernel,
                              const place_list *of_findings) {
  place_list places = {0};
  EACH(place, *of_findings)
    *APPEND(arena, places) = *place;
  if (!kernel)
    return places;
  EACH(line, kernel->lines)
    *APPEND(arena, places) = line->place;
  EACH(entry, kernel->unmeasured)
    *APPEND(arena, places) = entry->place;
  return places;
}

// A section is of a pair of kernels, of one that has no partner, or with neither of host code.
static void put_section(struct run runs[SIDES], struct map findings[SIDES],
                        const struct kernel *const kernels[SIDES], const struct kernel_pair *pair) {
  struct json *json = runs->json;
  struct arena *scratch = runs->words.arena;
  bool is_host = !kernels[OLD] && !kernels[NEW];
  place_list places[SIDES] = {0};
  open_nested(json, NULL, '{');
  open_nested(json, "kernels", '[');
  for (enum side side = OLD; side < SIDES; side++) {
    put_kernel_index(&runs[side], NULL, kernels[side]);
    if (kernels[side] || is_host)
      places[side] = list_places(scratch, kernels[side],
                                 places_of(runs->arena, &findings[side], kernels[side]));
  }
  close_nested(json, ']');
  if (pair) {
    open_nested(json, "pair", '{');
    put_change(runs, "time", &pair->time);
    put_changes(runs, "changes", pair->rows);
    put_notes(json, pair->notes);
    put_changed_lines(runs, pair);
    close_nested(json, '}');
  }
  put_rows(runs, align_places(scratch, runs, places, pair));
  close_nested(json, '}');
  arena_release(scratch);
}

static void put_sections(struct run runs[SIDES], const struct diff *diff) {
  struct map findings[SIDES] = {0};
  EACH(change, diff->findings) {
    for (enum side side = OLD; side < SIDES; side++) {
      const struct finding *finding = change->findings[side];
      if (!finding)
        continue;
      const struct kernel *kernel = finding->kernel;
      place_list *places =
          places_of(runs->arena, &findings[side], kernel && !kernel->is_unlisted ? kernel : NULL);
      *APPEND(runs->arena, *places) = finding->place;
    }
  }
  open_nested(runs->json, "sections", '[');
  EACH(pair, diff->pairs)
    put_section(runs, findings, pair->kernels, pair);
  for (enum side side = OLD; side < SIDES; side++) {
    EACH(kernel, diff->unpaired[side]) {
      const struct kernel *kernels[SIDES] = {0};
      kernels[side] = *kernel;
      put_section(runs, findings, kernels, NULL);
    }
  }
  put_section(runs, findings, (const struct kernel *[SIDES]){0}, NULL);
  close_nested(runs->json, ']');
}

static void put_fate(struct json *json, const struct diff *diff,
                     const struct finding_change *change) {
  open_nested(json, NULL, '{');
  put_term(json, &fate_terms[change->fate]);
  open_nested(json, "findings", '[');
  for (enum side side = OLD; side < SIDES; side++) {
    const struct finding *finding = change->findings[side];
    put_number_if(json, NULL, finding,
                  finding ? (uint64_t)(finding - diff->reports[side]->findings.items) : 0);
  }
  close_nested(json, ']');
  close_nested(json, '}');
}

void put_comparison(struct run runs[SIDES], const struct diff *diff) {
  struct json *json = runs->json;
  open_nested(json, "diff", '{');
  open_nested(json, "paths", '[');
  for (enum side side = OLD; side < SIDES; side++)
    put_string(json, NULL, diff->paths[side]);
  close_nested(json, ']');
  put_notes(json, diff->notes);
  put_changes(runs, "program", diff->program);
  open_nested(json, "fates", '[');
  EACH(change, diff->findings)
    put_fate(json, diff, change);
  close_nested(json, ']');
  put_sections(runs, diff);
  close_nested(json, '}');
}
