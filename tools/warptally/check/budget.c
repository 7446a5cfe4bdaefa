#include "check/budget.h"

#include "profile/catalog.h"
#include "profile/lines.h"
#include "support/spelling.h"
#include "support/words.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MOST_MISTAKES = 20 };

struct budget_reader {
  struct arena *arena;
  struct budget *budget;
  uint32_t line;
  struct section *section;
  bool has_content;
};

static char *trim(char *text) {
  text += strspn(text, " ");
  for (char *end = text + strlen(text); end > text && end[-1] == ' ';)
    *--end = '\0';
  return text;
}

static char *unquote(char *text) {
  text = trim(text);
  size_t length = strlen(text);
  if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
    return text;
  text[length - 1] = '\0';
  return trim(text + 1);
}

static bool is_comment(const char *text) {
  return *text == '#' || *text == ';' || starts_with(text, "//");
}

// Any case will do, and blanks or an underscore for a hyphen.
static const char *spell_key(struct arena *arena, const char *written) {
  char *key = ARENA_NEW(arena, char, strlen(written) + 1);
  for (char *end = key; *written; written++) {
    if (!strchr(" _-", *written))
      *end++ = (char)tolower((unsigned char)*written);
    else if (end == key || end[-1] != '-')
      *end++ = '-';
  }
  return key;
}

// After a statement, a semicolon may be meant to start another, which must not pass as a comment.
static const char *refuse_second(struct arena *arena, const char *comment) {
  if (*comment != ';')
    return NULL;
  const char *rest = comment + strspn(comment, "; ");
  size_t length = strcspn(rest, "=:");
  const char *key = spell_key(arena, unquote(arena_printf(arena, "%.*s", (int)length, rest)));
  if (*rest != '[' && !(rest[length] && nearest_name(key, strlen(key), limit_names)))
    return NULL;
  return arena_printf(
      arena, "'%.80s' follows a ';', which starts a comment; give it a line of its own", rest);
}

// A name may have brackets and a '#' of its own.
static const char *read_heading(struct budget_reader *reader, char *text) {
  struct budget *budget = reader->budget;
  reader->section = APPEND(reader->arena, budget->sections);
  *reader->section = (struct section){.pattern = "", .line = reader->line};
  char *end = text;
  for (int depth = 1; depth && *++end;)
    depth += (*end == '[') - (*end == ']');
  if (!*end)
    return "this heading has no closing ']'";
  *end = '\0';
  const char *rest = trim(end + 1);
  if (*rest && !is_comment(rest))
    return arena_printf(reader->arena, "'%.80s' follows a heading; give it a line of its own",
                        rest);
  reader->section->pattern = unquote(text + 1);
  return *reader->section->pattern ? refuse_second(reader->arena, rest)
                                   : "this heading is empty; it takes a kernel's name or a pattern";
}

static const char *refuse_key(struct arena *arena, const char *written, const char *key) {
  const char *meant = nearest_name(key, strlen(key), limit_names);
  // Such as "sectors" or "max-idle-lanes".
  for (size_t i = 0; !meant && i < LIMITS; i++)
    if ((strlen(key) > 3 && strstr(limit_names[i], key)) ||
        memmem(key, strlen(key), limit_names[i], 4))
      meant = limit_names[i];
  const char *all = join(arena, (words){(const char **)limit_names, LIMITS}, ", ");
  return meant ? arena_printf(arena, "there is no limit '%.80s'; did you mean %s?", written, meant)
               : arena_printf(arena, "there is no limit '%.80s'; the limits are %s", written, all);
}

static const char *read_limit(struct budget_reader *reader, char *text) {
  struct arena *arena = reader->arena;
  char *end = text;
  while (*end && !is_comment(end))
    end++;
  const char *second = refuse_second(arena, end);
  if (second)
    return second;
  *end = '\0';
  char *sign = strpbrk(text, "=:");
  if (!sign)
    return arena_printf(arena,
                        "'%.80s' is neither a limit, such as `leaks = 0`, nor a kernel's name in "
                        "square brackets",
                        trim(text));
  *sign = '\0';
  const char *written = unquote(text);
  const char *name = spell_key(arena, written);
  enum limit_key key = 0;
  while (key < LIMITS && strcmp(name, limit_names[key]) != 0)
    key++;
  if (key == LIMITS)
    return refuse_key(arena, written, name);
  if (key >= KERNEL_LIMITS && reader->section->pattern)
    return arena_printf(
        arena, "%s is of the whole program, not of a kernel; move it above the first heading",
        name);
  struct limit *limit = &reader->section->limits[key];
  if (limit->line)
    return arena_printf(arena, "%s is set on line %u already", name, limit->line);
  limit->line = reader->line;
  return parse_limit(arena, key, unquote(sign + 1), limit);
}

static const char *read_statement(struct budget_reader *reader, const char *bytes, size_t length) {
  const char *start = skip_byte_order_mark(bytes, length);
  char *text = arena_printf(reader->arena, "%.*s", (int)(bytes + length - start), start);
  for (char *at = text; *at; at++) {
    if (starts_with(at, NO_BREAK_SPACE))
      at[0] = at[1] = ' ';
    else if (isspace((unsigned char)*at))
      *at = ' ';
  }
  text = trim(text);
  if (!*text || is_comment(text))
    return NULL;
  reader->has_content = true;
  return *text == '[' ? read_heading(reader, text) : read_limit(reader, text);
}

// Null, or why there is no use in reading on.
static const char *refuse_line(const struct budget_reader *reader, const struct lines *lines,
                               enum line_state state) {
  struct arena *arena = reader->arena;
  const char *kind = why_not_text(lines);
  if (kind)
    return arena_printf(arena, "this is no budget; %s", kind);
  if (!reader->has_content && lines->length && *lines->text == '{')
    return "this is JSON, such as a profile, and a budget has lines such as `leaks = 0`";
  if (state == LINE_TOO_LONG)
    return arena_printf(arena, "a line of a budget may have %d bytes", MOST_BUDGET_LINE_BYTES);
  if (lines->bytes_read > MOST_BUDGET_BYTES)
    return arena_printf(arena, "a budget may have %d MiB", MOST_BUDGET_BYTES >> 20);
  return NULL;
}

static void add_mistake(const struct budget_reader *reader, uint32_t line, const char *message) {
  if (message)
    *APPEND(reader->arena, reader->budget->mistakes) = (struct budget_mistake){line, message};
}

static bool asks_anything(const struct budget *budget) {
  for (enum limit_key key = 0; key < LIMITS; key++)
    if (is_binding(&budget->general.limits[key]))
      return true;
  return budget->sections.count;
}

struct budget *read_budget(struct arena *arena, const char *path, FILE *file) {
  struct budget *budget = ARENA_NEW(arena, struct budget, 1);
  budget->path = path;
  struct budget_reader reader = {arena, budget, .section = &budget->general};
  struct lines lines = {.arena = arena, .file = file};
  const char *refusal = NULL;
  enum line_state state = LINE_READ;
  while (!refusal && budget->mistakes.count < MOST_MISTAKES &&
         (state = read_line(&lines, MOST_BUDGET_LINE_BYTES)) != LINE_NONE) {
    reader.line = (uint32_t)lines.number;
    refusal = refuse_line(&reader, &lines, state);
    if (!refusal && lines.length)
      add_mistake(&reader, reader.line, read_statement(&reader, lines.text, lines.length));
    if (budget->sections.count > MOST_SECTIONS)
      refusal = arena_printf(
          arena, "a budget may have %d headings; one with a * names many kernels", MOST_SECTIONS);
  }
  add_mistake(&reader, reader.line, refusal);
  if (ferror(file))
    add_mistake(&reader, 0, arena_printf(arena, "cannot read the budget: %s", strerror(errno)));
  else if (!budget->mistakes.count && !asks_anything(budget))
    add_mistake(&reader, 1, "the budget sets no limit; write one, such as `leaks = 0`");
  return budget;
}
