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

// The words of the first rule, with make's escapes left in. `*text` becomes its end.
static words take_rule(struct arena *arena, const char **text) {
  words list = {0};
  const char *at = *text;
  while (*at && *at != '\n') {
    size_t length = 0;
    while (!strchr(" \n", at[length]) && !starts_with(at + length, "\\\n"))
      length += starts_with(at + length, "\\ ") ? 2 : 1;
    if (length)
      ADD(arena, list, arena_printf(arena, "%.*s", (int)length, at));
    at += length ? length : 1 + (*at == '\\');
  }
  *text = at;
  return list;
}

// CMake reads only the first rule, so the device's headers join that.
static void write_rules(struct arena *arena, FILE *out, const char *host, const char *device,
                        bool has_empty_rules) {
  const char *rest = host;
  words listed = take_rule(arena, &rest);
  struct map known = {0};
  EACH(word, listed)
    map_put(arena, &known, *word, &known);
  listed = take_rule(arena, &device);
  words more = {0};
  EACH(word, listed)
    if (!map_get(&known, *word))
      ADD(arena, more, *word);
  fwrite(host, 1, (size_t)(rest - host), out);
  EACH(header, more)
    fprintf(out, " \\\n  %s", *header);
  fputs(rest, out);
  if (has_empty_rules)
    EACH(header, more)
      fprintf(out, "%s:\n", *header);
}

bool join_dependencies(struct arena *arena, const struct dependency_files *files) {
  const char *device = read_rules(arena, files->device);
  const char *host = read_rules(arena, files->host);
  bool is_stdout = !strcmp(files->output, "-");
  FILE *out = is_stdout ? stdout : fopen(files->output, "we");
  if (out) {
    write_rules(arena, out, *host ? host : device, device, files->has_empty_rules);
    if (!(is_stdout ? fflush(out) : fclose(out)))
      return true;
  }
  say("cannot write %s: %s", files->output, strerror(errno));
  return false;
}
