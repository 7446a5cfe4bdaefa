#include "cc/dependencies.h"

#include "output/terminal.h"
#include "support/map.h"
#include <errno.h>
#include <string.h>

// Empty if that side was not compiled.
static const char *read_rules(struct arena *arena, const char *path) {
  FILE *file = fopen(path, "re");
  LIST(char) text = {0};
  for (int byte = 0; file && (byte = getc(file)) != EOF;)
    *APPEND(arena, text) = (char)byte;
  if (file)
    fclose(file);
  *APPEND(arena, text) = 0;
  return text.items;
}

// The words of the first rule, with make's escapes left in.
static words first_rule(struct arena *arena, const char *text) {
  words list = {0};
  while (*text && *text != '\n') {
    size_t length = 0;
    while (!strchr(" \n", text[length]) && !starts_with(text + length, "\\\n"))
      length += starts_with(text + length, "\\ ") ? 2 : 1;
    if (length)
      ADD(arena, list, arena_printf(arena, "%.*s", (int)length, text));
    text += length ? length : 1 + (*text == '\\');
  }
  return list;
}

static void write_rest(struct arena *arena, FILE *out, words host, words device,
                       bool has_empty_rules) {
  struct map known = {0};
  EACH(word, host)
    map_put(arena, &known, *word, &known);
  words targets = {0};
  words headers = {0};
  EACH(word, device) {
    if (!targets.count || !ends_with(targets.items[targets.count - 1], ":"))
      ADD(arena, targets, *word);
    else if (!map_get(&known, *word))
      ADD(arena, headers, *word);
  }
  if (!headers.count)
    return;
  fprintf(out, "%s %s\n", join(arena, targets, " "), join(arena, headers, " \\\n  "));
  if (has_empty_rules)
    fprintf(out, "%s:\n", join(arena, headers, ":\n"));
}

bool join_dependencies(struct arena *arena, const struct dependency_files *files) {
  const char *host = read_rules(arena, files->host);
  const char *device = read_rules(arena, files->device);
  bool is_stdout = !strcmp(files->output, "-");
  FILE *out = is_stdout ? stdout : fopen(files->output, "we");
  if (out) {
    fputs(host, out);
    write_rest(arena, out, first_rule(arena, host), first_rule(arena, device),
               files->has_empty_rules);
    if (!(is_stdout ? fflush(out) : fclose(out)))
      return true;
  }
  say("cannot write %s: %s", files->output, strerror(errno));
  return false;
}
