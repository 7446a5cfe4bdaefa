#include "output/figure_words.h"

#include "support/units.h"
#include <stdio.h>

// Returns the unit that is still to be said.
static const char *format_figure(const struct named_figure *figure, struct figure *text) {
  double value = figure->measurement.value;
  enum form form = figure->row && value >= 0 ? figure->row->form : FORM_COUNT;
  if (form == FORM_TIME || form == FORM_BYTES) {
    *text = form == FORM_TIME ? format_duration(round_to_count(value))
                              : format_bytes(round_to_count(value));
    return "";
  }
  if (form == FORM_SETTING)
    snprintf(text->text, sizeof text->text, "%.10g", value);
  else if (form == FORM_COUNT)
    *text = format_amount(value);
  else
    snprintf(text->text, sizeof text->text, value < 1e9 ? "%.2f" : "%.3g", value);
  return figure->row ? figure->row->unit : "";
}

struct figure_words describe_figure(struct arena *arena, const struct named_figure *figure) {
  struct figure value;
  const char *unit = format_figure(figure, &value);
  return (struct figure_words){
      figure->row ? figure->row->section : "Other metrics",
      figure->row ? figure->row->label : figure->name,
      arena_printf(arena, "%s%s", figure->measurement.is_estimate ? "~" : "", value.text), unit};
}
