#include "check/patterns.h"

#include "check/signatures.h"
#include "diff/relatives.h"
#include <string.h>

enum { MOST_NAMESPACES = 8, MOST_FOLDERS = 32 };

static char *without_blanks(struct arena *arena, const char *text) {
  char *kept = ARENA_NEW(arena, char, strlen(text) + 1);
  for (char *end = kept; *text; text++)
    if (*text != ' ')
      *end++ = *text;
  return kept;
}

static struct glob compile_glob(struct arena *arena, const char *text) {
  struct glob glob = {.whole = without_blanks(arena, text)};
  for (char *rest = arena_string(arena, glob.whole); rest;)
    ADD(arena, glob.pieces, strsep(&rest, "*"));
  return glob;
}

// The colon of FILE:NAME, or null. Those of namespaces come in pairs.
static const char *find_lone_colon(const char *text) {
  const char *colon = strchr(text, ':');
  while (colon && colon[1] == ':')
    colon = strchr(colon + 2, ':');
  return colon && colon < text + strcspn(text, "<") ? colon : NULL;
}

struct name_pattern compile_name_pattern(struct arena *arena, const char *text) {
  const char *colon = find_lone_colon(text);
  struct name_pattern pattern = {.written = colon ? colon + 1 : text};
  pattern.name = compile_glob(arena, pattern.written);
  while (colon && (starts_with(text, "./") || starts_with(text, "../")))
    text = strchr(text, '/') + 1;
  if (colon)
    pattern.file = compile_glob(arena, arena_printf(arena, "%.*s", (int)(colon - text), text));
  return pattern;
}

// With all its namespaces, and with fewer.
static void add_spellings(struct arena *arena, words *list, const char *name) {
  const char *rest = without_blanks(arena, name);
  for (int i = 0; i <= MOST_NAMESPACES; i++) {
    ADD(arena, *list, rest);
    const char *colons = strstr(rest, "::");
    if (!colons || colons > rest + 1 + strcspn(rest + 1, "<("))
      break;
    rest = colons + 2;
  }
}

static void add_path_ends(struct arena *arena, words *list, const char *path) {
  const char *end = without_blanks(arena, path);
  for (int i = 0; end && i <= MOST_FOLDERS; i++) {
    ADD(arena, *list, end);
    const char *slash = strchr(end, '/');
    end = slash ? slash + 1 : NULL;
  }
}

static words spell_file(struct arena *arena, struct tree *tree, const struct kernel *kernel) {
  const char *file = file_of_kernel(kernel);
  words files = {0};
  for (size_t i = 0; file && !files.count && i < kernel->lines.count; i++) {
    const struct place *place = &kernel->lines.items[i].place;
    if (place->file != file)
      continue;
    add_path_ends(arena, &files, file);
    add_path_ends(arena, &files, find_file(tree, place)->path);
    if (place->origin->path)
      add_path_ends(arena, &files, place->origin->path);
  }
  return files;
}

struct spellings spell_kernel(struct arena *arena, struct tree *tree, const struct kernel *kernel) {
  struct spellings spellings = {.files = spell_file(arena, tree, kernel)};
  ADD(arena, spellings.own, kernel->symbol);
  add_spellings(arena, &spellings.own, kernel->name);
  add_spellings(arena, &spellings.own, kernel->signature);
  add_spellings(arena, &spellings.plain, plain_signature(arena, kernel->name));
  add_spellings(arena, &spellings.plain, plain_signature(arena, kernel->signature));
  if (strchr(kernel->name, '<'))
    add_spellings(arena, &spellings.of_template, template_of(arena, kernel));
  return spellings;
}

static bool matches(const struct glob *pattern, const char *text) {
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
static bool matches_any(const struct glob *pattern, words spellings) {
  EACH(spelling, spellings)
    if ((!ends_with(*spelling, ")") || strchr(pattern->whole, '(')) && matches(pattern, *spelling))
      return true;
  return false;
}

enum fit fit_of(const struct name_pattern *pattern, const struct spellings *spellings) {
  const struct glob *name = &pattern->name;
  if (pattern->file.whole && !has_word(spellings->files, pattern->file.whole) &&
      !matches_any(&pattern->file, spellings->files))
    return FIT_NONE;
  if (has_word(pattern->is_loose ? spellings->plain : spellings->own, name->whole))
    return FIT_NAME;
  if (has_word(spellings->of_template, name->whole))
    return FIT_TEMPLATE;
  words but_symbol = {spellings->own.items + 1, spellings->own.count - 1};
  return matches_any(name, pattern->is_loose ? spellings->plain : but_symbol) ||
                 matches_any(name, spellings->of_template)
             ? FIT_PATTERN
             : FIT_NONE;
}

void loosen_patterns(struct tree *tree, struct name_pattern *patterns, size_t count,
                     const struct report *report) {
  bool *fits = ARENA_NEW(tree->arena, bool, count);
  struct arena scratch = arena_beside(tree->arena);
  EACH(kernel, report->kernels) {
    struct spellings spellings = spell_kernel(&scratch, tree, *kernel);
    for (size_t i = 0; i < count; i++)
      fits[i] = fits[i] || fit_of(&patterns[i], &spellings);
    arena_release(&scratch);
  }
  for (size_t i = 0; i < count; i++) {
    patterns[i].is_loose = !fits[i];
    if (!fits[i])
      patterns[i].name =
          compile_glob(tree->arena, plain_signature(tree->arena, patterns[i].written));
  }
}
