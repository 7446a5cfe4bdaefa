// Help as a manual page.
#include "help/help.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LINE = 78 };
// A name that is split can be neither searched for nor copied. Some macros undo this.
#define NO_HYPHENS ".nh\n"

// Code must survive being copied, so its hyphens and quotes may not become a typesetter's.
static void put_character(FILE *out, char character, bool is_code) {
  static const char special[] = "\\~^-'`";
  static const char *const spellings[] = {"\\e", "\\(ti", "\\(ha", "\\-", "\\(aq", "\\(ga"};
  const char *found = strchr(special, character);
  if (found && (is_code || found < strchr(special, '-')))
    fputs(spellings[found - special], out);
  else
    fputc(character, out);
}

// A line that starts with one of these would be a request.
static void begin_line(FILE *out, const char *text) {
  fputs(*text == '.' || *text == '\'' ? "\\&" : "", out);
}

// Each sentence starts a line, as roff expects.
static void put_prose(FILE *out, const char *text) {
  bool is_code = false;
  for (size_t used = 0; *text; text += strspn(text, " ")) {
    size_t length = strcspn(text, " ");
    if (used)
      fputc(' ', out);
    else
      begin_line(out, text);
    long start = ftell(out);
    bool is_option = *text == '-';
    for (const char *end = text + length; text < end; text++) {
      is_code ^= *text == '`';
      if (*text == '`')
        fputs(is_code ? "\\fB" : "\\fR", out);
      else
        put_character(out, *text, is_code || is_option);
    }
    used += (size_t)(ftell(out) - start) + 1;
    // Escapes can double the next word.
    if (!*text || text[-1] == '.' ||
        used + 2 * strcspn(text + 1, " ") + sizeof "\\fB\\fR" > LONGEST_LINE) {
      fputc('\n', out);
      used = 0;
    }
  }
}

static size_t placeholder_length(const char *text) {
  size_t length = isupper((unsigned char)*text) ? strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") : 0;
  return islower((unsigned char)text[length]) ? 0 : length;
}

// What is typed as it stands is bold, and words in capitals, which stand for something, are italic.
static void put_syntax(FILE *out, const char *text, size_t length, bool has_placeholders) {
  char font = 'R';
  size_t italic_left = 0;
  for (const char *at = text; at < text + length; at++) {
    if (has_placeholders && (at == text || !isalnum((unsigned char)at[-1])) && !italic_left)
      italic_left = placeholder_length(at);
    bool is_plain =
        strchr(" []|,", *at) || (*at == '.' && (at[1] == '.' || (at > text && at[-1] == '.')));
    char wanted = is_plain ? 'R' : 'B';
    if (italic_left) {
      wanted = 'I';
      italic_left--;
    }
    if (wanted != font)
      fprintf(out, "\\f%c", font = wanted);
    put_character(out, *at, true);
  }
  fputs(font == 'R' ? "\n" : "\\fR\n", out);
}

static void put_listing(FILE *out, const char *code) {
  fputs(".PP\n.RS 4\n.EX\n", out);
  for (const char *at = code; *at; at++) {
    if (at == code || at[-1] == '\n')
      begin_line(out, at);
    put_character(out, *at, true);
  }
  fputs("\n.EE\n.RE\n" NO_HYPHENS, out);
}

static void put_synopsis(FILE *out, const struct help *help) {
  fputs(".SH SYNOPSIS\n", out);
  const char *at = help->usage;
  do {
    fprintf(out, ".SY \"%s\"\n", name_in_full(help, " "));
    while (*at == ' ') {
      size_t length = strcspn(++at, " \n");
      put_syntax(out, at, length, true);
      at += length;
    }
    fputs(".YS\n" NO_HYPHENS, out);
  } while (*at++);
}

static void put_passage(FILE *out, const struct passage *passage, enum help_part part,
                        bool is_first) {
  if (passage->kind == PASSAGE_ENTRY) {
    fputs(".TP\n", out);
    put_syntax(out, passage->code, strlen(passage->code), part != PART_ENVIRONMENT);
  } else if (!is_first) {
    fputs(".PP\n", out);
  }
  put_prose(out, passage->text);
  if (passage->kind == PASSAGE_LISTING)
    put_listing(out, passage->code);
}

static void put_capitals(FILE *out, const char *text) {
  for (; *text; text++)
    put_character(out, (char)toupper((unsigned char)*text), true);
}

static void put_part(FILE *out, const struct help *help, enum help_part part) {
  if (!help->parts[part].count && part != PART_DESCRIPTION)
    return;
  fputs(".SH ", out);
  put_capitals(out, part_titles[part]);
  fputc('\n', out);
  if (part == PART_DESCRIPTION)
    put_prose(out, help->summary);
  EACH(passage, help->parts[part])
    put_passage(out, passage, part, passage == help->parts[part].items);
}

static bool mentions(const struct help *help, const char *command) {
  const char *call = arena_printf(help->arena, "warptally %s", command);
  for (enum help_part part = 0; part < HELP_PARTS; part++)
    EACH(passage, help->parts[part])
      if (strstr(passage->text, call) || (passage->code && strstr(passage->code, call)))
        return true;
  return false;
}

// A command's page refers to the commands that it mentions.
static void put_references(FILE *out, const struct help *help, words commands) {
  fputs(".SH SEE ALSO\n", out);
  words pages = {0};
  if (help->command)
    ADD(help->arena, pages, "warptally");
  EACH(command, commands)
    if (!help->command || (strcmp(*command, help->command) != 0 && mentions(help, *command)))
      ADD(help->arena, pages, arena_printf(help->arena, "warptally\\-%s", *command));
  fprintf(out, ".BR %s (1)\n.PP\n", join(help->arena, pages, " (1),\n.BR "));
  put_prose(out,
            arena_printf(help->arena,
                         "The manual is in share/doc/warptally/docs of the installation: `%s`.",
                         join(help->arena, help->topics, "`, `")));
}

void write_man_page(const struct help *help, words commands, const char *date, FILE *out) {
  fputs(".TH ", out);
  put_capitals(out, name_in_full(help, "-"));
  fprintf(out, " 1 %s \"warptally " WT_VERSION "\" \"User Commands\"\n.ad l\n" NO_HYPHENS, date);
  fprintf(out, ".SH NAME\n%s \\-\n", name_in_full(help, "\\-"));
  put_prose(out, arena_printf(help->arena, "%c%.*s", tolower((unsigned char)*help->summary),
                              (int)strlen(help->summary) - 2, help->summary + 1));
  put_synopsis(out, help);
  for (enum help_part part = 0; part < HELP_PARTS; part++)
    put_part(out, help, part);
  put_references(out, help, commands);
}
