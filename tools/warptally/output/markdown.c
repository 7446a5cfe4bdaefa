#include "output/markdown.h"

#include "output/terminal.h"
#include "support/json_string.h"

static void put_ticks(FILE *out, size_t count) {
  while (count--)
    fputc('`', out);
}

// A span ends only at as many backticks as it began with. A table's cell ends at any bare bar.
void put_code(FILE *out, const char *text, bool is_in_table) {
  size_t ticks = 1;
  size_t run = 0;
  for (const char *each = text; *each; each++) {
    run = *each == '`' ? run + 1 : 0;
    ticks = run < ticks ? ticks : run + 1;
  }
  put_ticks(out, ticks);
  fputs(ticks > 1 || !*text ? " " : "", out);
  for (size_t length = 0; *text; text += length ? length : 1) {
    length = utf8_length(text);
    if (is_in_table && *text == '|')
      fputc('\\', out);
    if (length && !is_control(text))
      fwrite(text, 1, length, out);
    else
      fputc('?', out);
  }
  fputs(ticks > 1 ? " " : "", out);
  put_ticks(out, ticks);
}
