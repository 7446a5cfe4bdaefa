// Diagnostics as a compiler gives them. No source is quoted, since an editor would look for places
// in that too.
#include "diagnostics/diagnostic.h"

#include "output/terminal.h"
#include <string.h>

struct printer {
  struct tree *tree;
  struct terminal terminal;
};

static void begin_line(const struct printer *printer, const struct place *place, enum level level) {
  static const enum style styles[LEVELS] = {STYLE_ALERT, STYLE_ALERT, STYLE_ADVICE};
  const struct terminal *terminal = &printer->terminal;
  const char *path = find_file(printer->tree, place)->shown;
  size_t column = place->column ? place->column : 1 + strspn(place->text ? place->text : "", " \t");
  set_style(terminal, STYLE_BOLD);
  // A CI runner takes a line that starts with "::" or "##" for a command.
  fputs(strchr(" \t:#", *path) ? "./" : "", terminal->out);
  put_text(terminal, path, UNLIMITED);
  fprintf(terminal->out, ":%u:%zu: ", place->line ? place->line : 1, column);
  set_style(terminal, styles[level]);
  fprintf(terminal->out, "%s: ", level_names[level]);
  set_style(terminal, STYLE_PLAIN);
}

static void write_note(const struct printer *printer, const struct place *place, const char *text) {
  begin_line(printer, place, LEVEL_NOTE);
  put_text(&printer->terminal, text, UNLIMITED);
  fputc('\n', printer->terminal.out);
}

void write_diagnostics(const struct diagnostics *all, FILE *out) {
  const struct printer printer = {all->tree, terminal_for(out)};
  struct arena *arena = all->tree->arena;
  EACH(each, all->list) {
    const struct diagnostic *diagnostic = *each;
    const struct acceptance *acceptance = diagnostic->acceptance;
    struct place place = stand_in(all, diagnostic);
    begin_line(&printer, &place, acceptance ? LEVEL_NOTE : diagnostic->level);
    fputs(acceptance ? "accepted: " : "", out);
    put_text(&printer.terminal, headline_of(arena, diagnostic), UNLIMITED);
    fprintf(out, " [%s]\n", diagnostic->kind);
    if (acceptance && acceptance->reason)
      write_note(&printer, &acceptance->place,
                 arena_printf(arena, "the reason given: %s", acceptance->reason));
    if (!acceptance)
      EACH(remark, diagnostic->remarks)
        write_note(&printer, remark->place.file ? &remark->place : &place, remark->text);
  }
}
