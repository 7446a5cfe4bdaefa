// Amounts and changes as people read them.
#include "output/diff.h"

#include "support/units.h"
#include <math.h>

const char *const side_names[SIDES] = {"old", "new"};

const struct term trend_terms[TRENDS] = {
    [TREND_BETTER] = {"better", "better", STYLE_ADVICE},
    [TREND_WORSE] = {"worse", "worse", STYLE_ALERT},
    [TREND_MIXED] = {"mixed", "better and worse", STYLE_BOLD},
    [TREND_FEWER_REQUESTS] = {"fewer-requests", "fewer requests", STYLE_BOLD},
    [TREND_MORE_REQUESTS] = {"more-requests", "more requests", STYLE_BOLD},
    [TREND_OTHER_REQUESTS] = {"other-requests", "other requests", STYLE_BOLD},
    [TREND_FEWER_STALLS] = {"fewer-stalls", "fewer stalls", STYLE_BOLD},
    [TREND_MORE_STALLS] = {"more-stalls", "more stalls", STYLE_BOLD},
    [TREND_ADDED] = {"added", "only in new", STYLE_BOLD},
    [TREND_REMOVED] = {"removed", "only in old", STYLE_BOLD},
};

const struct term fate_terms[FATES] = {
    [FATE_NEW] = {"new", "new", STYLE_ALERT},
    [FATE_FIXED] = {"fixed", "fixed", STYLE_ADVICE},
    [FATE_SURFACED] = {"surfaced", "now reported, though its line is no worse", STYLE_PLAIN},
    [FATE_FADED] = {"faded", "no longer reported, though its line is no better", STYLE_PLAIN},
    [FATE_REMOVED] = {"removed", "gone with its kernel", STYLE_PLAIN},
    [FATE_UNCHECKED] = {"unchecked", "not looked for in the other run", STYLE_PLAIN},
    [FATE_REMAINS] = {"remains", "still there", STYLE_PLAIN},
};

// Three significant digits, or all those before the point.
static const char *describe_real(struct arena *arena, double value) {
  double size = fabs(value);
  if (size >= 1e5 || size < 1)
    return arena_printf(arena, size ? "%#.3g" : "%.0f", value);
  return arena_printf(arena, "%.*f", (size < 9.995) + (size < 99.95), value);
}

static struct figure describe_tenths(double value) {
  return format_ratio(round_to_count(10 * value), 10);
}

static const char *describe_value(struct arena *arena, enum form form, double value) {
  bool is_count = value >= 0 && value < 0x1p63;
  if (form == FORM_PERCENT && fabs(value) < 1e5)
    return arena_printf(arena, "%.1f%%", value);
  if (form == FORM_TIME && is_count)
    return arena_string(arena, format_duration(round_to_count(value)).text);
  if (form == FORM_BYTES && is_count)
    return arena_string(arena, format_bytes(round_to_count(value)).text);
  if (form == FORM_SETTING)
    return arena_printf(arena, "%.10g", value);
  return form == FORM_RATIO ? describe_real(arena, value)
                            : arena_string(arena, format_amount(value).text);
}

const char *describe_amount(struct arena *arena, const struct change *change, enum side side) {
  const struct amount *amount = &change->sides[side];
  if (!amount->is_measured)
    return amount->is_absent ? "-" : "not measured";
  const char *value = amount->ideal > 0
                          ? arena_printf(arena, "%s/%s", describe_tenths(amount->actual).text,
                                         describe_tenths(amount->ideal).text)
                          : describe_value(arena, change->form, amount->value);
  return arena_printf(arena, "%s%s%s", amount->is_estimate ? "~" : "", value,
                      amount->probed_share > 0 ? "*" : "");
}

static const char *describe_move(struct arena *arena, const struct change *change) {
  double old = change->sides[OLD].value;
  double new = change->sides[NEW].value;
  if (change->form == FORM_PERCENT && fabs(new - old) < 1e5)
    return arena_printf(arena, "%+.1f pp", new - old);
  if (old < 0 || new < 0 || (old && !isfinite(new / old)) || (new && !isfinite(old / new)))
    return new < old ? "less" : "more";
  if (!old || !new)
    return old ? "down to 0" : "up from 0";
  if (change->form == FORM_TIME)
    return arena_printf(arena, "%s× %s", describe_real(arena, fmax(old / new, new / old)),
                        new < old ? "faster" : "slower");
  if (new >= 2 * old)
    return arena_printf(arena, "%s× as much", describe_real(arena, new / old));
  // However little is left, it is not 100% less.
  return arena_printf(arena, "%s %s", format_percent(fmin(fabs(new - old) / old, 0.999), 1).text,
                      new < old ? "less" : "more");
}

const char *describe_change(struct arena *arena, const struct change *change) {
  static const char *const words[OUTCOMES] = {[OUTCOME_NONE] = "",
                                              [OUTCOME_INCOMPARABLE] = "not comparable",
                                              [OUTCOME_SAME] = "same",
                                              [OUTCOME_NOISE] = "within noise"};
  return has_moved(change) ? describe_move(arena, change) : words[change->outcome];
}

// Only a time is plainly better or worse.
enum style style_of_change(const struct change *change) {
  if (!has_moved(change))
    return STYLE_DIM;
  if (change->form != FORM_TIME)
    return STYLE_PLAIN;
  return change->outcome == OUTCOME_LOWER ? STYLE_ADVICE : STYLE_ALERT;
}
