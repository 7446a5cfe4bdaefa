#include "profile/lines.h"

#include "profile/limits.h"
#include <string.h>

// EOF if there is none, and otherwise it is still to be taken.
static int peek_byte(struct lines *lines) {
  if (lines->next == lines->end) {
    size_t filled = fread(lines->block, 1, sizeof lines->block - 1, lines->file);
    lines->block[filled] = '\0';
    lines->next = lines->block;
    lines->end = lines->block + filled;
  }
  return lines->next == lines->end ? EOF : (unsigned char)*lines->next;
}

static bool take_byte(struct lines *lines, int byte) {
  bool is_next = peek_byte(lines) == byte;
  lines->next += is_next;
  lines->bytes_read += is_next;
  return is_next;
}

static void extend_line(struct lines *lines, size_t more) {
  if (lines->length + more > lines->room) {
    lines->room = 2 * (lines->length + more);
    char *larger = ARENA_NEW(lines->arena, char, lines->room);
    lines->text = lines->length ? memcpy(larger, lines->text, lines->length) : larger;
  }
  memcpy(lines->text + lines->length, lines->next, more);
  lines->length += more;
  lines->next += more;
  lines->bytes_read += more;
}

enum line_state read_line(struct lines *lines, size_t limit) {
  lines->number++;
  lines->length = 0;
  int byte = 0;
  while ((byte = peek_byte(lines)) != EOF && byte != '\n' && byte != '\r') {
    extend_line(lines, 1 + strcspn(lines->next + 1, "\r\n")); // It stops at zeros too.
    if (lines->length > limit)
      return LINE_TOO_LONG;
  }
  if (byte == EOF)
    return lines->length ? LINE_READ : LINE_NONE;
  take_byte(lines, '\r');
  take_byte(lines, '\n');
  return LINE_READ;
}

bool is_at_end(struct lines *lines) {
  for (size_t blanks = 0; blanks < MOST_RECORD_BYTES; blanks++)
    if (!take_byte(lines, '\n') && !take_byte(lines, '\r') && !take_byte(lines, ' '))
      return peek_byte(lines) == EOF;
  return false;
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

const char *why_not_text(const struct lines *lines) {
  const char *kind =
      lines->number == 1 && lines->length > 1 ? recognize_file(lines->text, lines->length) : NULL;
  if (kind)
    return kind;
  return lines->length && memchr(lines->text, '\0', lines->length) ? "it is not plain text" : NULL;
}
