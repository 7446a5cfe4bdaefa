#include "cc/mending.h"

#include "cc/diagnosis.h"
#include <regex.h>
#include <string.h>

enum { MOST_PARTS = 4 };

// clang refuses a __shared__ variable whose type has a destructor, as cuda::barrier has, but not an
// array of them. Like nvcc, it never runs that destructor.
static const char *as_array(struct arena *arena, const char *name) {
  return arena_printf(arena, "%s__shared[1]; auto &%s = *%s__shared", name, name, name);
}

static const char *with_two_percent_signs(struct arena *arena, const char *name) {
  return arena_printf(arena, "%%%s", name);
}

static const struct mend {
  const char *error;
  const char *pattern; // Its second group is replaced.
  const char *(*replacement)(struct arena *arena, const char *text);
} mends[] = {
    // Within a function, as its indentation suggests, and alone in its declaration.
    {SHARED_OBJECT_ERROR, "^([ \t][^;/,]*__shared__[^;/]*[ \t>])([A-Za-z_][A-Za-z_0-9]*)[ \t]*;",
     as_array},
    // A special register, as the source of a mov.
    {PERCENT_SIGN_ERROR, "(\"[^\"]*mov\\.[^\";]*,[ \t]*)(%[a-z][a-z][a-z_0-9]*)",
     with_two_percent_signs},
};

struct refusal {
  const char *path;
  long line;
  const struct mend *mend;
};
typedef LIST(struct refusal) refusals;

static refusals find_refusals(struct arena *arena, FILE *messages) {
  static const char label[] = ": error: ";
  refusals found = {0};
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, messages) > 0) {
    remove_colour(line);
    char *end = strstr(line, label);
    char *column = end ? memrchr(line, ':', (size_t)(end - line)) : NULL;
    char *number = column ? memrchr(line, ':', (size_t)(column - line)) : NULL;
    for (size_t i = 0; number && i < sizeof mends / sizeof *mends; i++)
      if (starts_with(end + strlen(label), mends[i].error))
        *APPEND(arena, found) =
            (struct refusal){arena_printf(arena, "%.*s", (int)(number - line), line),
                             strtol(number + 1, NULL, 10), &mends[i]};
  }
  free(line);
  return found;
}

// Null if the line is not of the form that the mend knows.
static const char *mend_line(struct arena *arena, const struct mend *mend, const char *line) {
  regex_t pattern;
  if (regcomp(&pattern, mend->pattern, REG_EXTENDED))
    return NULL;
  regmatch_t parts[MOST_PARTS];
  bool is_match = !regexec(&pattern, line, MOST_PARTS, parts, 0);
  regfree(&pattern);
  if (!is_match)
    return NULL;
  int start = parts[2].rm_so;
  const char *text = arena_printf(arena, "%.*s", parts[2].rm_eo - start, line + start);
  return arena_printf(arena, "%.*s%s%s", start, line, mend->replacement(arena, text),
                      line + parts[2].rm_eo);
}

// Lines keep their numbers. Returns whether any has changed.
static bool copy_mended(struct arena *arena, FILE *source, FILE *copy, refusals all,
                        const char *path) {
  bool has_changed = false;
  char *line = NULL;
  size_t room = 0;
  for (long number = 1; getline(&line, &room, source) > 0; number++) {
    const char *mended = NULL;
    EACH(refusal, all)
      if (refusal->line == number && !strcmp(refusal->path, path))
        mended = mend_line(arena, refusal->mend, line);
    fputs(mended ? mended : line, copy);
    has_changed |= mended != NULL;
  }
  free(line);
  return has_changed;
}

words mend_sources(const struct plan *plan, FILE *messages) {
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
    bool is_mended = source && copy && copy_mended(arena, source, copy, all, refusal->path);
    if (source)
      fclose(source);
    if (copy && !fclose(copy) && is_mended)
      ADD(arena, flags, "-Xclang", "-remap-file", "-Xclang",
          arena_printf(arena, "%s;%s", refusal->path, mended));
  }
  return flags;
}
