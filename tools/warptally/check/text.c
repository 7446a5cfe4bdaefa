// A check for a terminal or an editor: its diagnostics, what it checked, and the verdict.
#include "check/check.h"

#include "output/terminal.h"

static void write_summary_line(const struct terminal *terminal, enum style style, const char *label,
                               const char *text) {
  fprintf(terminal->out, "warptally: %s", label);
  put_cell(terminal, style, text, UNLIMITED);
  fputc('\n', terminal->out);
}

void write_check_text(const struct check *check, FILE *out) {
  const struct terminal terminal = terminal_for(out);
  write_diagnostics(&check->results, out);
  write_diagnostics(&check->asides, out);
  EACH(warning, check->results.warnings)
    write_summary_line(&terminal, STYLE_PLAIN, "warning: ", warning->message);
  EACH(part, check->checked)
    write_summary_line(&terminal, STYLE_PLAIN, "checked ", *part);
  write_summary_line(&terminal, check->errors ? STYLE_ALERT : STYLE_BOLD, "",
                     describe_verdict(check->results.tree->arena, check));
}
