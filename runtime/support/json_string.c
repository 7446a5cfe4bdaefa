#include "support/json_string.h"

#include <stdint.h>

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

void put_json_string(FILE *out, const char *text) {
  if (!text) {
    fputs("null", out);
    return;
  }
  fputc('"', out);
  while (*text) {
    size_t length = utf8_length(text);
    if (!length)
      fputs("\\ufffd", out);
    else if (*text == '"' || *text == '\\')
      fprintf(out, "\\%c", *text);
    else if ((unsigned char)*text < ' ')
      fprintf(out, "\\u%04x", *text);
    else
      fwrite(text, 1, length, out);
    text += length ? length : 1;
  }
  fputc('"', out);
}
