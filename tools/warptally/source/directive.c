#include "source/directive.h"

#include "diagnostics/kinds.h"
#include "support/spelling.h"
#include "support/words.h"
#include <ctype.h>
#include <string.h>

#define BLANKS " \t"
#define OPENERS "[`'\""
#define CLOSERS "]`'\""
#define FORM "`warptally: accept KIND -- reason`"

static bool is_in_word(const char *at) {
  return is_name_byte(*at) || (*at == '-' && isalpha((unsigned char)at[1]) && at[-1] != '-');
}

static size_t word_length(const char *word) {
  size_t length = 0;
  while (is_in_word(word + length))
    length++;
  return length;
}

// Any case will do, and a blank or an underscore for a hyphen. Zero if it is another word.
static size_t spelt_length(const char *at, const char *name) {
  size_t i = 0;
  for (; name[i]; i++)
    if (tolower((unsigned char)at[i]) != name[i] &&
        (name[i] != '-' || (at[i] != ' ' && at[i] != '_')))
      return 0;
  return is_in_word(at + i) ? 0 : i;
}

// Returns what follows it, or null if there is none.
static const char *take_kind(const char *at, struct directive *directive) {
  for (size_t i = 0; i < ACCEPTABLE_KINDS; i++) {
    size_t length = spelt_length(at, kinds[i].name);
    if (length) {
      directive->kinds |= 1ULL << i;
      return at + length + strspn(at + length, CLOSERS);
    }
  }
  return NULL;
}

static const char *nearest_kind(const char *word, size_t length) {
  const char *names[ACCEPTABLE_KINDS + 1] = {0};
  for (size_t i = 0; i < ACCEPTABLE_KINDS; i++)
    names[i] = kinds[i].name;
  return nearest_name(word, length, names);
}

static const char *refuse_kind(struct arena *arena, const char *word, size_t length) {
  const char *meant = nearest_kind(word, length);
  if (!length)
    return "this comment names no kind of finding to accept; write " FORM;
  return arena_printf(arena, "there is no kind of finding '%.*s' to accept; %s",
                      (int)(length < 80 ? length : 80), word,
                      meant ? arena_printf(arena, "did you mean %s?", meant)
                            : "the kind is the word in brackets at the end of a diagnostic");
}

// Where the next kind would start.
static const char *skip_joint(const char *at) {
  at += strspn(at, BLANKS ",&+/");
  at += spelt_length(at, "and");
  return at + strspn(at, BLANKS OPENERS);
}

static void read_kinds(struct arena *arena, const char *at, struct directive *directive) {
  at += strspn(at, BLANKS ":=(" OPENERS);
  const char *next = at;
  for (const char *rest; (rest = take_kind(next, directive)); next = skip_joint(at))
    at = rest;
  size_t length = word_length(next);
  bool is_joined = next > at + strspn(at, BLANKS);
  if (!directive->kinds || (is_joined && length > 5 && nearest_kind(next, length)))
    directive->mistake = refuse_kind(arena, next, length);
  at += strspn(at, BLANKS "-:;,.)");
  if (*at == '(' && ends_with(at, ")"))
    at = arena_printf(arena, "%.*s", (int)strlen(at) - 2, at + 1);
  directive->reason = *at ? at : NULL;
}

// After the marks of a comment for Doxygen, or the star that starts a line of a block.
static const char *first_word(const char *text) {
  text += strspn(text, "/*!<");
  return text + strspn(text, BLANKS "*");
}

struct directive read_directive(struct arena *arena, const struct comment *comment) {
  char *text = memcpy(ARENA_NEW(arena, char, comment->length + 1), comment->text, comment->length);
  for (char *end = text + comment->length; end > text && strchr(BLANKS "\\", end[-1]);)
    *--end = '\0';
  const char *start = strcasestr(text, DIRECTIVE_MARK);
  if (!start)
    return (struct directive){0};
  const char *verb = start + strlen(DIRECTIVE_MARK);
  verb += strspn(verb, BLANKS);
  bool has_colon = *verb == ':';
  verb += strspn(verb, BLANKS ":-");
  size_t length = word_length(verb);
  struct directive directive = {.start = comment->text + (start - text)};
  bool is_first = start == first_word(text);
  if (spelt_length(verb, "accept")) {
    read_kinds(arena, verb + length, &directive);
    if (is_first)
      return directive;
    if (directive.kinds)
      return (struct directive){.start = directive.start,
                                .mistake =
                                    "this accepts nothing, since it does not start its comment"};
  }
  // Other comments that speak of warptally are prose.
  static const char *const verbs[] = {"accept", "allow", "disable", "ignore", "suppress", NULL};
  const char *meant = nearest_name(verb, length, verbs);
  if (!is_first || !has_colon || !meant || edit_distance(verb, length, meant) > 2)
    return (struct directive){0};
  directive.mistake = arena_printf(arena, "'%.*s' accepts nothing; write " FORM, (int)length, verb);
  return directive;
}
