// Help for a terminal.
#include "help/help.h"

#include <string.h>

enum { WIDTH = 100, INDENT = 2, GAP = 2, WIDEST_CODE = 24 };

// Goes on from `column`, and indents further lines to there.
static void put_wrapped(FILE *out, const char *text, size_t column) {
  for (size_t used = column; *text; text += strspn(text, " ")) {
    size_t length = strcspn(text, " ");
    if (used > column && used + 1 + length > WIDTH) {
      fprintf(out, "\n%*s", (int)column, "");
      used = column;
    }
    used += (size_t)fprintf(out, "%s%.*s", used > column ? " " : "", (int)length, text);
    text += length;
  }
  fputc('\n', out);
}

static void put_entry(FILE *out, const struct passage *entry, size_t code_width) {
  int column = (int)(INDENT + code_width + GAP);
  int used = fprintf(out, "%*s%s", INDENT, "", entry->code);
  if (used + GAP > column) {
    fputc('\n', out);
    used = 0;
  }
  fprintf(out, "%*s", column - used, "");
  put_wrapped(out, entry->text, (size_t)column);
}

static void put_lines(FILE *out, const char *first_prefix, const char *prefix, const char *lines) {
  for (const char *before = first_prefix;; before = prefix) {
    size_t length = strcspn(lines, "\n");
    fprintf(out, "%s%.*s\n", before, (int)length, lines);
    if (!lines[length])
      return;
    lines += length + 1;
  }
}

static size_t width_of_codes(const struct help *help, enum help_part part) {
  size_t width = 0;
  EACH(passage, help->parts[part]) {
    size_t own = passage->kind == PASSAGE_ENTRY ? strlen(passage->code) : 0;
    width = own > width && own <= WIDEST_CODE ? own : width;
  }
  return width;
}

// The description follows the summary with no title.
static void put_part(FILE *out, const struct help *help, enum help_part part) {
  int indent = part == PART_DESCRIPTION ? 0 : INDENT;
  if (help->parts[part].count)
    fprintf(out, indent ? "\n%s:\n" : "\n", part_titles[part]);
  EACH(passage, help->parts[part]) {
    if (passage > help->parts[part].items && passage->kind != PASSAGE_ENTRY)
      fputc('\n', out);
    if (passage->kind == PASSAGE_ENTRY) {
      put_entry(out, passage, width_of_codes(help, part));
      continue;
    }
    fprintf(out, "%*s", indent, "");
    put_wrapped(out, passage->text, (size_t)indent);
    if (passage->code)
      put_lines(out, "    ", "    ", passage->code);
  }
}

void write_help_text(const struct help *help, bool is_brief, FILE *out) {
  const char *name = name_in_full(help, " ");
  put_lines(out, arena_printf(help->arena, "usage: %s", name),
            arena_printf(help->arena, "       %s", name), help->usage);
  if (is_brief) {
    put_part(out, help, PART_COMMANDS);
    fputs("\n`warptally help COMMAND` says more.\n", out);
    return;
  }
  fprintf(out, "\n%s\n", help->summary);
  for (enum help_part part = 0; part < HELP_PARTS; part++)
    put_part(out, help, part);
}
