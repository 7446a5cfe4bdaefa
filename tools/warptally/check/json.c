// A check for scripts. docs/check.md lists the fields.
#include "check/check.h"

#include "output/finding_json.h"
#include "output/metrics.h"

static void put_located(struct json *json, struct tree *tree, const struct place *place) {
  const struct whereabouts *file = place->file ? find_file(tree, place) : NULL;
  put_file_and_line(json, place->file, place->line);
  put_number_if(json, "column", file && place->column, place->column);
  put_string(json, "path", file ? file->in_root : NULL);
}

static void put_result(struct json *json, struct tree *tree, const struct diagnostic *result) {
  open_nested(json, NULL, '{');
  put_string(json, "kind", result->kind);
  put_string(json, "level", level_names[result->level]);
  put_string(json, "cause", result->cause);
  put_string(json, "kernel", result->kernel ? result->kernel->name : NULL);
  put_located(json, tree, &result->place);
  put_string(json, "text", result->place.text);
  put_string(json, "message", result->message);
  put_flag(json, "is_estimate", result->is_estimate);
  const struct breach *breach = &result->breach;
  put_string(json, "figure", breach->figure);
  put_literal(json, "value", breach->figure ? real_reading(breach->value).text : "");
  put_literal(json, "limit", breach->has_limit ? real_reading(breach->limit).text : "");
  put_acceptance(json, result->acceptance);
  open_nested(json, "notes", '[');
  EACH(remark, result->remarks) {
    open_nested(json, NULL, '{');
    put_string(json, "message", remark->text);
    if (remark->place.file)
      put_located(json, tree, &remark->place);
    close_nested(json, '}');
  }
  close_nested(json, ']');
  close_nested(json, '}');
}

static void put_list(struct json *json, const char *key, const struct diagnostics *all,
                     bool are_accepted) {
  open_nested(json, key, '[');
  EACH(result, all->list)
    if (((*result)->acceptance != NULL) == are_accepted)
      put_result(json, all->tree, *result);
  close_nested(json, ']');
}

void write_check_json(const struct check *check, FILE *out) {
  struct json *json = &(struct json){.out = out};
  open_nested(json, NULL, '{');
  put_string(json, "format", "warptally-check");
  put_number(json, "version", 1);
  put_flag(json, "passed", !check->errors);
  put_flag(json, "complete", check->results.is_whole);
  put_string(json, "baseline", check->baseline_path);
  put_string(json, "budget", check->budget ? check->budget->path : NULL);
  put_list(json, "results", &check->results, false);
  put_list(json, "accepted", &check->results, true);
  put_list(json, "excused", &check->asides, false);
  put_number_if(json, "known", check->baseline, check->known);
  open_nested(json, "checked", '[');
  EACH(part, check->checked)
    put_string(json, NULL, *part);
  close_nested(json, ']');
  put_warning_list(json, check->results.warnings);
  close_nested(json, '}');
  fputc('\n', out);
}
