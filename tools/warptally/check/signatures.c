#include "check/signatures.h"

#include "support/words.h"
#include <string.h>

#define QUALIFIERS                                                                                 \
  "const volatile __restrict* __grid_constant__ struct class enum static __global__"
#define SIZES "unsigned short long"

static const char *spell_type(const char *word) {
  static const char *const aliases[][2] = {
      {"size_t", "unsigned long"},  {"uint64_t", "unsigned long"},  {"int64_t", "long"},
      {"ptrdiff_t", "long"},        {"uint32_t", "unsigned"},       {"uint", "unsigned"},
      {"int32_t", "int"},           {"uint16_t", "unsigned short"}, {"int16_t", "short"},
      {"uint8_t", "unsigned char"}, {"int8_t", "signed char"},      {"half", "__half"}};
  for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
    if (!strcmp(word, aliases[i][0]))
      return aliases[i][1];
  return word;
}

// `last` is the token before it that was kept, and `next` the first character after it.
static bool is_needless(const char *word, const char *last, char next, bool is_in_parameters) {
  if (is_one_of(word, QUALIFIERS) || (!strcmp(word, "int") && is_one_of(last, SIZES)))
    return true;
  if (!strcmp(word, "void"))
    return !*last || (*last == '(' && next == ')');
  bool follows_type = *last && (is_name_byte(*last) || strchr("*&>", *last));
  return is_in_parameters && follows_type && is_name_byte(*word) && (next == ',' || next == ')') &&
         !is_one_of(word, SIZES " char int double");
}

const char *plain_signature(struct arena *arena, const char *text) {
  words kept = {0};
  int depth = 0;
  for (const char *at = text + strspn(text, " "); *at;) {
    int length = 1;
    while (is_name_byte(*at) && is_name_byte(at[length]))
      length++;
    const char *token = arena_printf(arena, "%.*s", length, at);
    at += length;
    at += strspn(at, " ");
    depth += (*token == '(') - (*token == ')');
    if (!is_needless(token, kept.count ? kept.items[kept.count - 1] : "", *at, depth > 0))
      ADD(arena, kept, spell_type(token));
  }
  return join(arena, kept, "");
}
