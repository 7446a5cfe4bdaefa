#include "cc/ptxas_flags.h"

#include "output/terminal.h"
#include "support/linkage.h"
#include <string.h>

#define LABEL "warptally ptxas flags: "

const char *ptxas_flags_macro(const struct build *build) {
  if (!build->ptxas.count)
    return NULL;
  const char *line = command_line(build->arena, build->ptxas);
  char *literal = ARENA_NEW(build->arena, char, 2 * strlen(line) + 1);
  for (char *end = literal; *line; line++) {
    if (*line == '"' || *line == '\\')
      *end++ = '\\';
    *end++ = *line;
  }
  return arena_printf(build->arena, "-D__WARPTALLY_PTXAS_FLAGS=\"" LABEL "%s\"", literal);
}

struct search {
  struct arena *arena;
  const char *file; // That is being read.
  const char *line; // The first that was found.
  const char *origin;
  bool has_warned;
};

static void take_line(void *context, const char *line) {
  struct search *search = context;
  if (!search->line) {
    search->line = arena_string(search->arena, line);
    search->origin = search->file;
  } else if (strcmp(line, search->line) != 0 && !search->has_warned) {
    say("warning: relocatable code is compiled as a whole, so ptxas gets `%s` from %s, and not "
        "`%s` "
        "from %s",
        search->line, search->origin, line, search->file);
    search->has_warned = true;
  }
}

words ptxas_flags_for_link(const struct build *build, words files) {
  struct search search = {.arena = build->arena};
  EACH(file, files) {
    search.file = *file;
    visit_labelled_strings(*file, LABEL, take_line, &search);
  }
  words flags = {0};
  if (search.line && strcmp(search.line, command_line(build->arena, build->ptxas)) != 0)
    split_at_spaces(build->arena, search.line, &flags);
  add_list(build->arena, &flags, build->ptxas);
  return flags;
}
