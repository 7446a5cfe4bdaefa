#include "output/markdown.h"

#include "support/plain_text.h"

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
  for (bool follows_backslash = false; *text;) {
    if (is_in_table && *text == '|') // Some renderers would pair the two backslashes.
      fputs(follows_backslash ? " \\" : "\\", out);
    follows_backslash = *text == '\\';
    struct shown_character shown = take_character(&text);
    fwrite(shown.bytes, 1, shown.length, out);
  }
  fputs(ticks > 1 ? " " : "", out);
  put_ticks(out, ticks);
}
