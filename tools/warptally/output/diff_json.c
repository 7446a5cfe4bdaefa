// docs/diff.md describes these fields.
#include "output/diff.h"

#include "output/finding_json.h"
#include "output/json_writer.h"
#include "output/metrics.h"

struct writer {
  struct json json;
  struct arena scratch;
};

static void put_real(struct json *json, const char *key, double value) {
  put_literal(json, key, real_reading(value).text);
}

static void put_amount(struct json *json, const char *key, const struct amount *amount) {
  if (!amount->is_measured) {
    put_literal(json, key, "");
    return;
  }
  open_nested(json, key, '{');
  put_real(json, "value", amount->value);
  if (amount->has_noise) {
    put_real(json, "low", amount->low);
    put_real(json, "high", amount->high);
  }
  if (amount->ideal > 0) {
    put_real(json, "per_request", amount->actual);
    put_real(json, "ideal_per_request", amount->ideal);
  }
  if (amount->is_estimate)
    put_flag(json, "is_estimate", true);
  if (amount->probed_share > 0)
    put_flag(json, "includes_probes", true);
  close_nested(json, '}');
}

// `section_key` names what the rows' sections are.
static void put_rows(struct writer *writer, const char *key, changes rows,
                     const char *section_key) {
  static const char *const outcomes[OUTCOMES] = {NULL,           "not-comparable", "same",
                                                 "within-noise", "lower",          "higher"};
  struct json *json = &writer->json;
  open_nested(json, key, '[');
  EACH(row, rows) {
    open_nested(json, NULL, '{');
    put_string(json, "name", row->name);
    put_string(json, "label", row->label ? row->label : row->name);
    if (row->section)
      put_string(json, section_key, row->section);
    put_string(json, "unit", row->unit);
    for (enum side side = OLD; side < SIDES; side++)
      put_amount(json, side_names[side], &row->sides[side]);
    put_string(json, "outcome", outcomes[row->outcome]);
    put_string(json, "change", row->outcome ? describe_change(&writer->scratch, row) : NULL);
    close_nested(json, '}');
  }
  close_nested(json, ']');
}

static void put_message(struct json *json, const char *code, const char *message) {
  open_nested(json, NULL, '{');
  put_string(json, "code", code);
  put_string(json, "message", message);
  close_nested(json, '}');
}

static void put_notes(struct json *json, note_list notes) {
  open_nested(json, "notes", '[');
  EACH(note, notes)
    put_message(json, note->code, note->message);
  close_nested(json, ']');
}

static void put_run(struct json *json, const struct diff *diff, enum side side) {
  const struct report *report = diff->reports[side];
  open_nested(json, side_names[side], '{');
  put_string(json, "path", diff->paths[side]);
  put_string(json, "command", report->command);
  put_string(json, "device", report->device);
  put_flag(json, "simulated", report->is_simulated);
  put_flag(json, "complete", report->is_complete);
  put_warning_list(json, report->warnings);
  close_nested(json, '}');
}

// Leaves the object open, unless there is no place. Returns whether it did.
static bool open_place(struct json *json, enum side side, const struct place *place) {
  if (!place) {
    put_literal(json, side_names[side], "");
    return false;
  }
  open_nested(json, side_names[side], '{');
  put_string(json, "file", place->file);
  put_number_if(json, "line", place->file, place->line);
  return true;
}

static void put_line(struct writer *writer, const struct line_change *line) {
  static const char *const matches[] = {NULL, "same-text", "edited", "position"};
  struct json *json = &writer->json;
  open_nested(json, NULL, '{');
  for (enum side side = OLD; side < SIDES; side++)
    if (open_place(json, side, line->places[side]))
      close_nested(json, '}');
  put_string(json, "match", matches[line->match]);
  put_string(json, "trend", trend_terms[line->trend].tag);
  put_flag(json, "is_side_effect", line->is_side_effect);
  put_rows(writer, "rows", line->rows, "access");
  close_nested(json, '}');
}

static void put_kernel(struct json *json, const char *key, const struct kernel *kernel) {
  struct amount time = total_time(kernel);
  open_nested(json, key, '{');
  put_string(json, "name", kernel->name);
  put_string(json, "signature", kernel->signature);
  put_string(json, "symbol", kernel->symbol);
  put_string(json, "file", file_of_kernel(kernel));
  put_number(json, "launches", kernel->launches);
  put_number(json, "counted_launches", kernel->counted_launches);
  put_amount(json, "time_ns", &time);
  enum bound bound = kernel->hardware.verdict.bound;
  put_string(json, "bound", bound ? bound_names[bound] : NULL);
  close_nested(json, '}');
}

static void put_pair(struct writer *writer, const struct kernel_pair *pair) {
  static const char *const pairings[PAIRINGS] = {"symbol",    "file", "source",
                                                 "signature", "name", "choice"};
  struct json *json = &writer->json;
  open_nested(json, NULL, '{');
  for (enum side side = OLD; side < SIDES; side++)
    put_kernel(json, side_names[side], pair->kernels[side]);
  put_string(json, "paired_by", pairings[pair->pairing]);
  put_notes(json, pair->notes);
  put_rows(writer, "rows", pair->rows, "section");
  if (pair->compares_lines) {
    open_nested(json, "lines", '[');
    EACH(line, pair->lines)
      put_line(writer, line);
    close_nested(json, ']');
  } else {
    put_literal(json, "lines", "");
  }
  close_nested(json, '}');
  arena_release(&writer->scratch);
}

static void put_finding_change(struct json *json, const struct finding_change *change) {
  open_nested(json, NULL, '{');
  put_string(json, "status", fate_terms[change->fate].tag);
  put_string(json, "kind", change->findings[change->findings[NEW] ? NEW : OLD]->kind);
  for (enum side side = OLD; side < SIDES; side++) {
    const struct finding *finding = change->findings[side];
    if (!open_place(json, side, finding ? &finding->place : NULL))
      continue;
    put_string(json, "kernel", finding->kernel ? finding->kernel->name : NULL);
    put_string(json, "message", finding->message);
    put_flag(json, "is_estimate", finding_is_estimate(finding));
    put_flag(json, "is_uncertain", finding_is_uncertain(finding));
    close_nested(json, '}');
  }
  close_nested(json, '}');
}

void write_diff_json(struct arena *arena, const struct diff *diff, FILE *out) {
  struct writer writer = {{.out = out}, arena_beside(arena)};
  struct json *json = &writer.json;
  open_nested(json, NULL, '{');
  put_string(json, "format", "warptally-diff");
  put_number(json, "version", 1);
  for (enum side side = OLD; side < SIDES; side++)
    put_run(json, diff, side);
  put_notes(json, diff->notes);
  put_rows(&writer, "program", diff->program, "section");
  open_nested(json, "findings", '[');
  EACH(change, diff->findings)
    put_finding_change(json, change);
  close_nested(json, ']');
  open_nested(json, "kernels", '[');
  EACH(pair, diff->pairs)
    put_pair(&writer, pair);
  close_nested(json, ']');
  for (enum side side = OLD; side < SIDES; side++) {
    open_nested(json, side == OLD ? "removed_kernels" : "added_kernels", '[');
    EACH(kernel, diff->unpaired[side])
      put_kernel(json, NULL, *kernel);
    close_nested(json, ']');
  }
  close_nested(json, '}');
  fputc('\n', out);
  arena_release(&writer.scratch);
}
