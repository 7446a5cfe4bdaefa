#include "support/json_string.h"

#include <string.h>

// How many bytes at the start need no escape.
static size_t plain_length(const char *text) {
  const char *end = text;
  for (;;) {
    unsigned char byte = (unsigned char)*end;
    if (byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\')
      end++; // Nearly all are such, and a large report's time depends on it.
    else if (byte >= 0x80 && !is_control(end) && utf8_length(end))
      end += utf8_length(end);
    else
      break;
  }
  return (size_t)(end - text);
}

void spell_json_string(const char *text, void (*put)(const char *bytes, size_t length, void *to),
                       void *to) {
  put("\"", 1, to);
  while (*text) {
    size_t length = plain_length(text);
    if (length) {
      put(text, length, to);
      text += length;
      continue;
    }
    struct character first = first_character(text);
    char escape[sizeof "\\ufffd"];
    snprintf(escape, sizeof escape, strchr("\"\\", *text) ? "\\%c" : "\\u%04x",
             (uint16_t)first.code);
    put(escape, strlen(escape), to);
    text += first.length ? first.length : 1;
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
