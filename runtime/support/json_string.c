#include "support/json_string.h"

#include <stdint.h>
#include <string.h>

size_t utf8_length(const char *text) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80)
    return 1;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
    return 0;
  size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0
                                                                                         : length;
}

// How many bytes at the start need no escape.
static size_t plain_length(const char *text) {
  const char *end = text;
  while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\' && utf8_length(end))
    end += utf8_length(end);
  return (size_t)(end - text);
}

void spell_json_string(const char *text, void (*put)(const char *bytes, size_t length, void *to),
                       void *to) {
  put("\"", 1, to);
  while (*text) {
    size_t length = plain_length(text);
    char escape[sizeof "\\ufffd"] = "";
    if (!utf8_length(text))
      memcpy(escape, "\\ufffd", sizeof escape);
    else if (!length)
      snprintf(escape, sizeof escape, *text < ' ' ? "\\u%04x" : "\\%c", (unsigned char)*text);
    put(*escape ? escape : text, *escape ? strlen(escape) : length, to);
    text += length ? length : 1;
  }
  put("\"", 1, to);
}

static void put_in_file(const char *bytes, size_t length, void *file) {
  fwrite(bytes, 1, length, file);
}

void put_json_string(FILE *out, const char *text) {
  if (text)
    spell_json_string(text, put_in_file, out);
  else
    fputs("null", out);
}
