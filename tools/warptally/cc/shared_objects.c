#include "cc/shared_objects.h"

#include "cc/diagnosis.h"
#include <regex.h>
#include <string.h>

// Within a function, as its indentation suggests, and with nothing else on the declaration.
#define DECLARATION "^([ \t][^;/]*__shared__[^;/]*[ \t>])([A-Za-z_][A-Za-z_0-9]*)[ \t]*;"

struct refusal {
  const char *path;
  long line;
};
typedef LIST(struct refusal) refusals;

static refusals find_refusals(struct arena *arena, FILE *messages) {
  refusals found = {0};
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, messages) > 0) {
    remove_colour(line);
    char *end = strstr(line, ": error: " SHARED_OBJECT_ERROR);
    char *column = end ? memrchr(line, ':', (size_t)(end - line)) : NULL;
    char *number = column ? memrchr(line, ':', (size_t)(column - line)) : NULL;
    if (number)
      *APPEND(arena, found) = (struct refusal){
          arena_printf(arena, "%.*s", (int)(number - line), line), strtol(number + 1, NULL, 10)};
  }
  free(line);
  return found;
}

static bool is_refused(refusals all, const char *path, long line) {
  EACH(refusal, all)
    if (refusal->line == line && !strcmp(refusal->path, path))
      return true;
  return false;
}

// Lines keep their numbers. Returns whether any has changed.
static bool copy_mended(FILE *source, FILE *copy, refusals all, const char *path) {
  regex_t declaration;
  if (regcomp(&declaration, DECLARATION, REG_EXTENDED))
    return false;
  bool has_changed = false;
  char *line = NULL;
  size_t room = 0;
  for (long number = 1; getline(&line, &room, source) > 0; number++) {
    regmatch_t parts[3];
    if (!is_refused(all, path, number) || regexec(&declaration, line, 3, parts, 0)) {
      fputs(line, copy);
      continue;
    }
    const char *name = line + parts[2].rm_so;
    int length = parts[2].rm_eo - parts[2].rm_so;
    fprintf(copy, "%.*s__shared[1]; auto &%.*s = *%.*s__shared%s", parts[2].rm_eo, line, length,
            name, length, name, name + length);
    has_changed = true;
  }
  free(line);
  regfree(&declaration);
  return has_changed;
}

words mend_shared_objects(const struct plan *plan, FILE *messages) {
  struct arena *arena = plan->build->arena;
  refusals all = find_refusals(arena, messages);
  words paths = {0};
  words flags = {0};
  EACH(refusal, all) {
    if (has_word(paths, refusal->path))
      continue;
    ADD(arena, paths, refusal->path);
    const char *mended = arena_printf(arena, "%s/mended-%zu", plan->scratch, paths.count);
    FILE *source = fopen(refusal->path, "re");
    FILE *copy = fopen(mended, "we");
    bool is_mended = source && copy && copy_mended(source, copy, all, refusal->path);
    if (source)
      fclose(source);
    if (copy && !fclose(copy) && is_mended)
      ADD(arena, flags, "-Xclang", "-remap-file", "-Xclang",
          arena_printf(arena, "%s;%s", refusal->path, mended));
  }
  return flags;
}
