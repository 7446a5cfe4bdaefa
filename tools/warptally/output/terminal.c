#include "output/terminal.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAB_WIDTH = 4 };

bool takes_escapes(FILE *out) {
  const char *kind = getenv("TERM");
  return isatty(fileno(out)) && !(kind && !strcmp(kind, "dumb"));
}

struct terminal terminal_for(FILE *out) {
  const char *refusal = getenv("NO_COLOR");
  return (struct terminal){out, takes_escapes(out) && !(refusal && *refusal)};
}

void set_style(const struct terminal *terminal, enum style style) {
  static const char *const codes[] = {"0", "0;1", "0;2", "0;1;31", "0;36"};
  if (terminal->has_colour)
    fprintf(terminal->out, "\033[%sm", codes[style]);
}

// Writes up to `width` characters, or only measures them if `out` is null.
static size_t render(FILE *out, const char *text, size_t width) {
  size_t column = 0;
  while (*text && column < width) {
    column++;
    if (*text == '\t') {
      if (out)
        fputc(' ', out);
      text += column % TAB_WIDTH == 0;
      continue;
    }
    struct shown_character shown = take_character(&text);
    if (out)
      fwrite(shown.bytes, 1, shown.length, out);
  }
  return column;
}

size_t text_width(const char *text, size_t limit) {
  return render(NULL, text, limit);
}

size_t put_text(const struct terminal *terminal, const char *text, size_t width) {
  if (width < 3 || width == UNLIMITED || text_width(text, width + 1) <= width)
    return render(terminal->out, text, width);
  render(terminal->out, text, width - 3);
  fputs("...", terminal->out);
  return width;
}

void put_cell(const struct terminal *terminal, enum style style, const char *text, size_t width) {
  set_style(terminal, style);
  size_t written = put_text(terminal, text, width);
  set_style(terminal, STYLE_PLAIN);
  if (width != UNLIMITED)
    fprintf(terminal->out, "%*s", (int)(width - written), "");
}

FILE *open_buffered_stderr(void) {
  int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  FILE *out = copy < 0 ? NULL : fdopen(copy, "w");
  if (!out && copy >= 0)
    close(copy);
  return out;
}

void say(const char *format, ...) {
  char *message = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&message, format, arguments);
  va_end(arguments);
  FILE *buffered = open_buffered_stderr();
  FILE *out = buffered ? buffered : stderr;
  fputs("warptally: ", out);
  render(out, length < 0 ? format : message, UNLIMITED);
  fputc('\n', out);
  if (buffered)
    fclose(buffered);
  if (length >= 0)
    free(message);
}
