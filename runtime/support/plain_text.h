// Which characters of a user's text may be shown as they are. Every output decides by these.
#ifndef WARPTALLY_SUPPORT_PLAIN_TEXT_H
#define WARPTALLY_SUPPORT_PLAIN_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct character {
  uint32_t code;
  size_t length; // Zero if the bytes are not UTF-8.
};

static inline struct character first_character(const char *text) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const struct character invalid = {0xfffd, 0};
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80)
    return (struct character){bytes[0], 1};
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
    return invalid;
  size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return invalid;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)
             ? invalid
             : (struct character){code, length};
}

// The length of the valid UTF-8 sequence that `text` starts with, or 0 if there is none.
static inline size_t utf8_length(const char *text) {
  return first_character(text).length;
}

// Whether the text starts with a C0 or C1 control, or a mark that breaks or reorders a line.
static inline bool is_control(const char *text) {
  uint32_t code = first_character(text).code;
  if (code < 0xa0)
    return code < ' ' || code >= 0x7f;
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Takes the first character of a text that is not empty. One that may not be shown becomes "?".
struct shown_character {
  const char *bytes;
  size_t length;
  bool is_replaced;
};
static inline struct shown_character take_character(const char **text) {
  const char *start = *text;
  size_t length = utf8_length(start);
  *text += length ? length : 1;
  return length && !is_control(start) ? (struct shown_character){start, length, false}
                                      : (struct shown_character){"?", 1, true};
}

// Does that to each character, in place. Returns the length that is left.
static inline size_t make_plain(char *text) {
  size_t length = 0;
  for (const char *rest = text; *rest;) {
    struct shown_character shown = take_character(&rest);
    for (size_t i = 0; i < shown.length; i++)
      text[length++] = shown.bytes[i];
  }
  text[length] = '\0';
  return length;
}

#endif
