#include "profile/lines.h"

#include "profile/limits.h"
#include <string.h>

enum line_state read_line(struct lines *lines, size_t limit) {
  lines->number++;
  lines->length = 0;
  int byte = 0;
  while ((byte = getc_unlocked(lines->file)) != EOF && byte != '\n' && byte != '\r') {
    if (lines->length == limit)
      return LINE_TOO_LONG;
    if (lines->length == lines->buffer.count)
      (void)APPEND(lines->arena, lines->buffer);
    lines->buffer.items[lines->length++] = (char)byte;
  }
  int next = byte == '\r' ? getc_unlocked(lines->file) : EOF;
  if (next != EOF && next != '\n')
    ungetc(next, lines->file);
  lines->bytes_read += lines->length + (byte != EOF) + (next == '\n');
  return byte == EOF && !lines->length ? LINE_NONE : LINE_READ;
}

bool is_at_end(struct lines *lines) {
  for (size_t blanks = 0; blanks < MOST_RECORD_BYTES; blanks++) {
    int byte = getc_unlocked(lines->file);
    if (byte != '\n' && byte != '\r' && byte != ' ')
      return byte == EOF;
  }
  return false;
}

struct json_shape measure_json(const char *bytes, size_t length) {
  struct json_shape shape = {0};
  size_t depth = 0;
  bool is_in_string = false;
  for (size_t i = 0; i < length; i++) {
    if (bytes[i] == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      i += bytes[i] == '\\';
    } else if (bytes[i] == '[' || bytes[i] == '{') {
      shape.items++;
      shape.depth += depth++ == shape.depth;
    } else if (bytes[i] == ']' || bytes[i] == '}') {
      depth -= depth > 0;
    } else {
      shape.items += bytes[i] == ',';
    }
  }
  return shape;
}

const char *recognize_file(const char *bytes, size_t length) {
#define KIND(start, hint)                                                                          \
  {                                                                                                \
    start, sizeof(start) - 1, hint                                                                 \
  }
  static const char utf16[] = "it is UTF-16, so convert it to UTF-8 first";
  static const struct {
    const char *start;
    size_t length;
    const char *hint;
  } kinds[] = {
      KIND("\x1f\x8b", "it is compressed, so gunzip it first"),
      KIND("BZh", "it is compressed, so bunzip2 it first"),
      KIND("\xfd\x37zXZ", "it is compressed, so unxz it first"),
      KIND("\x28\xb5\x2f\xfd", "it is compressed, so unzstd it first"),
      KIND("PK\x03\x04", "it is an archive, so unzip it first"),
      KIND("\xff\xfe", utf16),
      KIND("\xfe\xff", utf16),
      KIND("{\0\"\0", utf16),
      KIND("\0{\0\"", utf16),
      KIND("\177ELF", "it is a program, so profile it with `warptally run` first"),
  };
#undef KIND
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (length >= kinds[i].length && !memcmp(bytes, kinds[i].start, kinds[i].length))
      return kinds[i].hint;
  if (length == 1 && (*bytes == '{' || *bytes == '['))
    return "it is indented JSON, such as a report, and a profile has one record on each line";
  return NULL;
}
