// The value of one limit, from and to text.
#include "check/budget.h"

#include "support/cpu_settings.h"
#include "support/units.h"
#include "support/words.h"
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define LARGEST_LIMIT 1e18

const char *const limit_names[LIMITS + 1] = {
    "sectors-per-request", "wavefronts-per-request", "idle-lanes", "peak-memory", "leaks", NULL};

static const char *const forms[LIMITS] = {
    [LIMIT_SECTORS] = "a number such as 8, or a multiple of the ideal such as 2x",
    [LIMIT_WAVEFRONTS] = "a number such as 2, or a multiple of the ideal such as 1.5x",
    [LIMIT_IDLE] = "a percentage such as 20%",
    [LIMIT_PEAK] = "a size such as 512M or 2 GiB",
    [LIMIT_LEAKS] = "0, or a size such as 4K or 1 MiB",
};

// In lower case, and without blanks.
static const char *tidy(struct arena *arena, const char *text) {
  char *tidied = ARENA_NEW(arena, char, strlen(text) + 1);
  for (char *end = tidied; *text; text++)
    if (*text != ' ')
      *end++ = (char)tolower((unsigned char)*text);
  return tidied;
}

// These three give false for a unit that is not theirs.

static bool apply_size(struct arena *arena, const char *unit, struct limit *limit) {
  uint64_t bytes = 1;
  if (*unit && !is_one_of(unit, "b byte bytes") &&
      (!isalpha((unsigned char)*unit) ||
       !cpu_setting_forms[CPU_MEMORY].parse(arena_printf(arena, "1%s", unit), &bytes)))
    return false;
  limit->value *= (double)bytes;
  return true;
}

static bool apply_percentage(const char *unit, struct limit *limit) {
  limit->value /= 100;
  return !strcmp(unit, "%") || (!*unit && limit->value == 0);
}

static bool apply_multiple(const char *unit, struct limit *limit) {
  limit->is_multiple = *unit;
  return !*unit || is_one_of(unit, "x xideal xtheideal × ×ideal ×theideal");
}

const char *parse_limit(struct arena *arena, enum limit_key key, const char *text,
                        struct limit *limit) {
  const char *name = limit_names[key];
  const char *word = tidy(arena, text);
  limit->is_lifted = !strcmp(word, "unlimited");
  if (limit->is_lifted || (key == LIMIT_LEAKS && !strcmp(word, "none")))
    return NULL;
  if (!*word)
    return arena_printf(arena, "%s has no value; it takes %s", name, forms[key]);
  size_t whole = strspn(text, DIGITS);
  size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
  size_t length = whole + (decimals ? decimals + 1 : 0);
  if (text[length] == ',' && isdigit((unsigned char)text[length + 1]))
    return arena_printf(arena,
                        "the comma in '%.80s' could mean two things; write decimals with a point, "
                        "and thousands with nothing",
                        text);
  limit->value = strtod(arena_printf(arena, "%.*s", (int)length, text), NULL);
  const char *unit = tidy(arena, text + length);
  bool has_unit = key == LIMIT_IDLE && apply_percentage(unit, limit);
  if (key != LIMIT_IDLE)
    has_unit = key >= KERNEL_LIMITS ? apply_size(arena, unit, limit) : apply_multiple(unit, limit);
  if (!length || !has_unit)
    return arena_printf(arena, "%s takes %s, or `unlimited`, and not '%.80s'", name, forms[key],
                        text);
  if (limit->value > (key == LIMIT_IDLE ? 1 : LARGEST_LIMIT))
    return arena_printf(arena, "'%.80s' is more than %s can be; `unlimited` lifts a limit", text,
                        name);
  if (key < LIMIT_IDLE && limit->value < 1)
    return arena_printf(arena, "no request could meet '%.80s'; the least is 1%s", text,
                        limit->is_multiple ? "x" : "");
  return NULL;
}

const char *describe_limit(struct arena *arena, enum limit_key key, const struct limit *limit) {
  if (key >= KERNEL_LIMITS)
    return arena_string(arena, format_bytes(round_to_count(limit->value)).text);
  if (key == LIMIT_IDLE)
    return arena_printf(arena, "%g%%", 100 * limit->value);
  return arena_printf(arena, "%g%s", limit->value, limit->is_multiple ? "x the ideal" : "");
}
