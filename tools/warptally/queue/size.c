#include "queue/size.h"

#include "share/protocol.h"
#include "support/cpu_settings.h"
#include "support/units.h"
#include "support/words.h"
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

size_t count_blanks(const char *text) {
  size_t length = 0;
  while (isspace((unsigned char)text[length]) || starts_with(text + length, NO_BREAK_SPACE))
    length += isspace((unsigned char)text[length]) ? 1 : 2;
  return length;
}

static bool ends_size(const char *text) {
  return !*text || *text == ':' || count_blanks(text);
}

// Zero if the text starts with no unit.
static uint64_t read_unit(struct arena *arena, const char *text, size_t *length) {
  for (*length = 0; isalpha((unsigned char)text[*length]);)
    ++*length;
  if (!*length || *length > strlen("GiB") || !ends_size(text + *length))
    return 0;
  bool is_short = *length == 2 && tolower((unsigned char)text[1]) == 'i';
  uint64_t bytes = 0;
  const char *one = arena_printf(arena, "1%.*s", is_short ? 1 : (int)*length, text);
  return cpu_setting_forms[CPU_MEMORY].parse(one, &bytes) ? bytes : 0;
}

struct typed_size read_size(struct arena *arena, const char *text) {
  size_t digits = strspn(text, DIGITS ".,");
  const char *number = arena_printf(arena, "%.*s", (int)digits, text);
  if (!strpbrk(number, DIGITS))
    return (struct typed_size){0};
  size_t unit_start = digits + count_blanks(text + digits);
  size_t letters = 0;
  uint64_t unit = read_unit(arena, text + unit_start, &letters);
  if (!unit && !ends_size(text + digits))
    return (struct typed_size){0};

  struct typed_size size = {.length = unit ? unit_start + letters : digits};
  char *rest = NULL;
  double value = strtod(number, &rest);
  if (*rest == ',')
    size.problem = arena_printf(arena,
                                "the comma in '%.40s' could mean two things; write decimals with a "
                                "point, and thousands with nothing",
                                number);
  else if (*rest)
    size.problem = arena_printf(arena, "'%.40s' is no number", number);
  else if (!unit && value > 0)
    size.problem =
        arena_printf(arena, "the size %.40s needs a unit: K, M, G or T, as in %.40sM or %.40s GiB",
                     number, number, number);
  else if (value * (double)unit >= (double)MOST_SHARE_BYTES)
    size.problem = "that size is more than any GPU has";
  else
    size.bytes = round_to_count(value * (double)unit);
  return size;
}
