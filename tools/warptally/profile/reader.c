// Splits a file into records, and says what is wrong with one that is no profile.
#include "profile/decoder.h"

#include "profile/format.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

// The header's limit is small, so that a large file of another kind is refused at once.
enum { HEADER_LIMIT = 1 << 16, RECORD_LIMIT = 64 << 20 };

struct reader {
  struct decoder decoder; // Its profile is null until the header has been read.
  struct profiles *profiles;
  const char *path;
  FILE *file;
  size_t line_number;
  LIST(char) buffer; // Only grows; the line is its first `length` bytes.
  size_t length;
};

enum line_state { LINE_READ, LINE_TOO_LONG, LINE_NONE };

static enum line_state read_line(struct reader *reader, size_t limit) {
  reader->line_number++;
  reader->length = 0;
  int byte = 0;
  while ((byte = getc_unlocked(reader->file)) != EOF && byte != '\n' && byte != '\r') {
    if (reader->length == limit)
      return LINE_TOO_LONG;
    if (reader->length == reader->buffer.count)
      (void)APPEND(reader->decoder.arena, reader->buffer);
    reader->buffer.items[reader->length++] = (char)byte;
  }
  int next = byte == '\r' ? getc_unlocked(reader->file) : EOF;
  if (next != EOF && next != '\n')
    ungetc(next, reader->file);
  return byte == EOF && !reader->length ? LINE_NONE : LINE_READ;
}

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
  return length >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

// Reads on to the end, if nothing but blank space is left.
static bool is_at_end(struct reader *reader) {
  int byte = 0;
  do
    byte = getc_unlocked(reader->file);
  while (byte == '\n' || byte == '\r' || byte == ' ');
  return byte == EOF;
}

static const char *foreign(const struct reader *reader) {
  const char *bytes = reader->buffer.items;
  const char *hint = "give the file that `warptally run` wrote";
  if (starts_with(bytes, reader->length, "\x1f\x8b"))
    hint = "it is compressed, so gunzip it first";
  else if (starts_with(bytes, reader->length, "\xff\xfe") ||
           starts_with(bytes, reader->length, "\xfe\xff"))
    hint = "it is UTF-16, so convert it to UTF-8 first";
  else if (starts_with(bytes, reader->length, "\177ELF"))
    hint = "it is a program, so profile it with `warptally run` first";
  return arena_printf(reader->decoder.arena, "%s is not a warptally profile; %s", reader->path,
                      hint);
}

static const char *damaged(const struct reader *reader, const char *how) {
  return arena_printf(
      reader->decoder.arena,
      "%s:%zu: the profile is damaged: %s; copy it again, or profile the program again",
      reader->path, reader->line_number, how);
}

static bool is_header(const json_t *record) {
  const char *format = json_string_value(json_object_get(record, "format"));
  return format && !strcmp(format, PROFILE_FORMAT);
}

static const char *begin_profile(struct reader *reader, const json_t *header) {
  struct decoder *decoder = &reader->decoder;
  struct arena *arena = decoder->arena;
  *decoder = (struct decoder){.arena = arena, .profile = ARENA_NEW(arena, struct profile, 1)};
  uint64_t version = get_number(decoder, header, "version");
  if (version > PROFILE_VERSION)
    return arena_printf(arena,
                        "%s has format version %llu, and this warptally (" WT_VERSION
                        ") reads up to version %d; upgrade warptally to read it",
                        reader->path, (unsigned long long)version, PROFILE_VERSION);
  if (!version)
    mark_bad(decoder, "version");
  decoder->profile->path = reader->path;
  decoder->profile->command = get_string(decoder, header, "command");
  *APPEND(arena, reader->profiles->list) = decoder->profile;
  return NULL;
}

static const char *take_record(struct reader *reader, const json_t *record) {
  struct decoder *decoder = &reader->decoder;
  const char *error = NULL;
  if (is_header(record))
    error = begin_profile(reader, record);
  else if (decoder->profile)
    decode_record(decoder, record);
  else
    return foreign(reader);
  if (error || !decoder->bad_field)
    return error;
  return damaged(reader,
                 arena_printf(decoder->arena, "\"%s\" is missing or wrong", decoder->bad_field));
}

static const char *take_line(struct reader *reader) {
  const char *bytes = reader->buffer.items;
  size_t length = reader->length;
  if (starts_with(bytes, length, "\xef\xbb\xbf")) {
    bytes += 3;
    length -= 3;
  }
  while (length && (bytes[length - 1] == ' ' || bytes[length - 1] == '\t'))
    length--;
  if (!length)
    return NULL;

  json_error_t parse_error;
  json_t *record = json_loadb(bytes, length, JSON_ALLOW_NUL, &parse_error);
  if (record) {
    const char *error = take_record(reader, record);
    json_decref(record);
    return error;
  }
  // A last record that is not whole was being written when the process or the copy ended.
  if (reader->decoder.profile)
    return is_at_end(reader) ? NULL : damaged(reader, parse_error.text);
  size_t compared = length < strlen(PROFILE_MAGIC) ? length : strlen(PROFILE_MAGIC);
  if (memcmp(bytes, PROFILE_MAGIC, compared) != 0 || !is_at_end(reader))
    return foreign(reader);
  return arena_printf(
      reader->decoder.arena,
      "%s is cut short inside its first record; copy it again, or profile the program again",
      reader->path);
}

static const char *read_records(struct reader *reader) {
  struct arena *arena = reader->decoder.arena;
  for (;;) {
    enum line_state state =
        read_line(reader, reader->decoder.profile ? RECORD_LIMIT : HEADER_LIMIT);
    if (ferror(reader->file))
      return arena_printf(arena, "cannot read %s: %s", reader->path, strerror(errno));
    if (state == LINE_TOO_LONG)
      return reader->decoder.profile ? damaged(reader, "a record is over the limit of 64 MiB")
                                     : foreign(reader);
    if (state == LINE_NONE)
      break;
    const char *error = take_line(reader);
    if (error)
      return error;
  }
  return reader->decoder.profile
             ? NULL
             : arena_printf(
                   arena,
                   "%s is empty; check that the disk has room, and profile the program again",
                   reader->path);
}

const char *read_profiles(struct arena *arena, const char *path, struct profiles *profiles) {
  struct reader reader = {
      .decoder = {.arena = arena}, .profiles = profiles, .path = path, .file = fopen(path, "re")};
  if (!reader.file)
    return arena_printf(arena, "cannot open %s: %s", path, strerror(errno));
  const char *error = read_records(&reader);
  fclose(reader.file);
  return error;
}
