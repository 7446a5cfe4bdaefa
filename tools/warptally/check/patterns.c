#include "check/patterns.h"

#include "diff/relatives.h"
#include <string.h>

enum { MOST_NAMESPACES = 8 };

static char *without_blanks(struct arena *arena, const char *text) {
  char *kept = ARENA_NEW(arena, char, strlen(text) + 1);
  for (char *end = kept; *text; text++)
    if (*text != ' ')
      *end++ = *text;
  return kept;
}

struct name_pattern compile_name_pattern(struct arena *arena, const char *text) {
  struct name_pattern pattern = {.whole = without_blanks(arena, text)};
  for (char *rest = arena_string(arena, pattern.whole); rest;)
    ADD(arena, pattern.pieces, strsep(&rest, "*"));
  return pattern;
}

// With all its namespaces, with fewer, and after its file.
static void add_spellings(struct arena *arena, words *list, const char *file, const char *name) {
  const char *rest = without_blanks(arena, name);
  if (file)
    ADD(arena, *list, without_blanks(arena, arena_printf(arena, "%s:%s", file, name)));
  for (int i = 0; i <= MOST_NAMESPACES; i++) {
    ADD(arena, *list, rest);
    const char *colons = strstr(rest, "::");
    if (!colons || colons > rest + 1 + strcspn(rest + 1, "<("))
      break;
    rest = colons + 2;
  }
}

struct spellings spell_kernel(struct arena *arena, const struct kernel *kernel) {
  struct spellings spellings = {0};
  const char *file = file_of_kernel(kernel);
  ADD(arena, spellings.own, kernel->symbol);
  add_spellings(arena, &spellings.own, file, kernel->name);
  add_spellings(arena, &spellings.own, file, kernel->signature);
  if (strchr(kernel->name, '<'))
    add_spellings(arena, &spellings.of_template, file, template_of(arena, kernel));
  return spellings;
}

static bool matches(const struct name_pattern *pattern, const char *text) {
  const words *pieces = &pattern->pieces;
  if (pieces->count < 2 || !starts_with(text, pieces->items[0]))
    return false;
  text += strlen(pieces->items[0]);
  for (size_t i = 1; i + 1 < pieces->count; i++) {
    text = strstr(text, pieces->items[i]);
    if (!text)
      return false;
    text += strlen(pieces->items[i]);
  }
  return ends_with(text, pieces->items[pieces->count - 1]);
}

// A signature has parameters, which `[*scan*]` is not meant for.
static bool matches_any(const struct name_pattern *pattern, words spellings) {
  EACH(spelling, spellings)
    if ((!ends_with(*spelling, ")") || strchr(pattern->whole, '(')) && matches(pattern, *spelling))
      return true;
  return false;
}

enum fit fit_of(const struct name_pattern *pattern, const struct spellings *spellings) {
  if (has_word(spellings->own, pattern->whole))
    return FIT_NAME;
  if (has_word(spellings->of_template, pattern->whole))
    return FIT_TEMPLATE;
  words but_symbol = {spellings->own.items + 1, spellings->own.count - 1};
  return matches_any(pattern, but_symbol) || matches_any(pattern, spellings->of_template)
             ? FIT_PATTERN
             : FIT_NONE;
}
