// Parses a file's lines as records, and says what is wrong with one that is no profile.
#include "profile/reader.h"

#include "profile/decoder.h"
#include "profile/format.h"
#include "profile/lines.h"
#include "profile/parser.h"
#include "support/hash.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct reader {
  struct arena *lasting; // For messages.
  struct arena scratch;
  struct decoder decoder; // Its profile is null until the header has been read.
  struct lines lines;
  struct parser parser;
  const char *path;
  profile_taker *take;
  void *context;
};

static const char *foreign(const struct reader *reader) {
  const char *hint = recognize_file(reader->lines.text, reader->lines.length);
  return arena_printf(reader->lasting, "%s is not a warptally profile; %s", reader->path,
                      hint ? hint : "give the file that `warptally run` wrote");
}

static const char *damaged(const struct reader *reader, const char *how) {
  return arena_printf(
      reader->lasting,
      "%s:%zu: the profile is damaged: %s; copy it again, or profile the program again",
      reader->path, reader->lines.number, how);
}

static const char *over_limit(const struct reader *reader, uint64_t limit, const char *what) {
  return arena_printf(reader->lasting,
                      "%s:%zu: the profile is over the limit of %llu %s; if it is not damaged, "
                      "profile a shorter run, or fewer kernels with --kernel",
                      reader->path, reader->lines.number, (unsigned long long)limit, what);
}

static const char *malformed(struct reader *reader, const struct parsed *parsed) {
  if (parsed->fault == PARSE_TOO_DEEP)
    return over_limit(reader, MOST_NESTING, "levels of nesting");
  if (parsed->fault == PARSE_TOO_MANY)
    return over_limit(reader, MOST_RECORD_ITEMS, "items in a record");
  return damaged(reader, arena_printf(&reader->scratch, "expected %s at byte %zu", parsed->expected,
                                      parsed->offset + 1));
}

static const char *too_large(const struct reader *reader) {
  return arena_printf(reader->lasting,
                      "%s is over the limit of %llu GiB for a file; give joined profiles apart, or "
                      "profile a shorter run",
                      reader->path, MOST_FILE_BYTES >> 30);
}

static bool is_header(const struct item *record) {
  const char *format = string_of(member_of(record, "format"));
  return format && !strcmp(format, PROFILE_FORMAT);
}

static void hand_over(struct reader *reader) {
  if (reader->decoder.profile)
    reader->take(reader->context, reader->decoder.profile, &reader->scratch);
  arena_release(&reader->scratch);
}

static const char *begin_profile(struct reader *reader, const struct item *header) {
  hand_over(reader);
  struct decoder *decoder = &reader->decoder;
  *decoder = (struct decoder){.arena = &reader->scratch,
                              .catalog = decoder->catalog,
                              .profile = ARENA_NEW(&reader->scratch, struct profile, 1)};
  uint64_t version = get_number(decoder, header, "version");
  if (version > PROFILE_VERSION)
    return arena_printf(reader->lasting,
                        "%s has format version %llu, and this warptally (" WT_VERSION
                        ") reads up to version %d; upgrade warptally to read it",
                        reader->path, (unsigned long long)version, PROFILE_VERSION);
  if (!version)
    mark_bad(decoder, "version");
  decoder->profile->path = reader->path;
  decoder->profile->hash = EMPTY_HASH;
  decode_header(decoder, header);
  return NULL;
}

static const char *take_record(struct reader *reader, const struct item *record) {
  struct decoder *decoder = &reader->decoder;
  const char *error = NULL;
  if (is_header(record))
    error = begin_profile(reader, record);
  else if (decoder->profile)
    decode_record(decoder, record);
  else
    return foreign(reader);
  if (error || !decoder->fault)
    return error;
  if (decoder->passed_limit)
    return over_limit(reader, decoder->passed_limit, decoder->fault);
  return damaged(reader,
                 arena_printf(&reader->scratch, "\"%s\" is missing or wrong", decoder->fault));
}

// A last record that is not whole was being written when the process or the copy ended.
static const char *take_broken(struct reader *reader, const char *bytes, size_t length,
                               const struct parsed *parsed, bool ends_profile) {
  bool is_over_limit = parsed->fault == PARSE_TOO_DEEP || parsed->fault == PARSE_TOO_MANY;
  if (reader->decoder.profile && !is_over_limit && (ends_profile || is_at_end(&reader->lines)))
    return NULL;
  if (parsed->fault == PARSE_ENCODING &&
      (reader->decoder.profile || memmem(bytes, length, PROFILE_MAGIC, strlen(PROFILE_MAGIC))))
    return arena_printf(reader->lasting,
                        "%s:%zu: the profile is not UTF-8; convert it back, or copy it again",
                        reader->path, reader->lines.number);
  if (reader->decoder.profile)
    return malformed(reader, parsed);
  size_t compared = length < strlen(PROFILE_MAGIC) ? length : strlen(PROFILE_MAGIC);
  if (memcmp(bytes, PROFILE_MAGIC, compared) != 0)
    return foreign(reader);
  if (ends_profile || !is_at_end(&reader->lines))
    return compared < strlen(PROFILE_MAGIC) ? foreign(reader) : malformed(reader, parsed);
  return arena_printf(
      reader->lasting,
      "%s is cut short inside its first record; copy it again, or profile the program again",
      reader->path);
}

static const char *take_text(struct reader *reader, const char *text, size_t length,
                             bool ends_profile) {
  const char *bytes = skip_byte_order_mark(text, length);
  length -= (size_t)(bytes - text);
  while (length && (bytes[length - 1] == ' ' || bytes[length - 1] == '\t'))
    length--;
  if (!length)
    return NULL;
  struct parsed parsed = parse_record(&reader->parser, bytes, length);
  if (parsed.fault)
    return take_broken(reader, bytes, length, &parsed, ends_profile);
  const char *error = take_record(reader, parsed.record);
  if (!error)
    reader->decoder.profile->hash = hash_item(reader->decoder.profile->hash, parsed.record);
  return error;
}

// Where files were joined and one had no last newline, the next starts in the middle of a line.
static const char *take_line(struct reader *reader) {
  const char *start = reader->lines.text;
  const char *end = start + reader->lines.length;
  for (;;) {
    const char *next =
        memmem(start + 1, (size_t)(end - start - 1), PROFILE_MAGIC, strlen(PROFILE_MAGIC));
    const char *error = take_text(reader, start, (size_t)((next ? next : end) - start), next);
    if (error || !next)
      return error;
    start = next;
  }
}

static const char *read_records(struct reader *reader) {
  struct lines *lines = &reader->lines;
  struct stat status;
  if (!fstat(fileno(lines->file), &status) && (uint64_t)status.st_size > MOST_FILE_BYTES)
    return too_large(reader);
  for (;;) {
    bool has_header = reader->decoder.profile;
    enum line_state state = read_line(lines, has_header ? MOST_RECORD_BYTES : MOST_HEADER_BYTES);
    if (ferror(lines->file))
      return arena_printf(reader->lasting, "cannot read %s: %s", reader->path, strerror(errno));
    if (!has_header && (state == LINE_TOO_LONG || lines->number > MOST_HEADER_BYTES))
      return foreign(reader);
    if (state == LINE_TOO_LONG)
      return over_limit(reader, MOST_RECORD_BYTES >> 20, "MiB for a record");
    if (lines->bytes_read > MOST_FILE_BYTES)
      return too_large(reader);
    if (state == LINE_NONE)
      break;
    const char *error = lines->length ? take_line(reader) : NULL;
    if (error)
      return error;
  }
  if (!reader->decoder.profile)
    return arena_printf(reader->lasting,
                        "%s is empty; check that the disk has room, and profile the program again",
                        reader->path);
  hand_over(reader);
  return NULL;
}

const char *read_profiles(struct catalog *catalog, const char *path, profile_taker *take,
                          void *context) {
  FILE *file = fopen(path, "re");
  if (!file)
    return arena_printf(catalog->arena, "cannot open %s: %s", path, strerror(errno));
  struct arena buffer = arena_beside(catalog->arena);
  struct reader reader = {.lasting = catalog->arena,
                          .scratch = arena_beside(catalog->arena),
                          .decoder = {.catalog = catalog},
                          .lines = {.arena = &buffer, .file = file},
                          .parser = {.arena = arena_beside(catalog->arena)},
                          .path = path,
                          .take = take,
                          .context = context};
  const char *error = read_records(&reader);
  arena_release(&reader.scratch);
  arena_release(&reader.parser.arena);
  arena_release(&buffer);
  fclose(file);
  return error;
}

struct peeked peek_header(const struct arena *arena, const char *path) {
  struct stat status;
  FILE *file = stat(path, &status) || !S_ISREG(status.st_mode) ? NULL : fopen(path, "re");
  if (!file)
    return (struct peeked){.rank = NO_RANK};
  struct parser parser = {.arena = arena_beside(arena)};
  char bytes[MOST_HEADER_BYTES];
  size_t length = fgets(bytes, sizeof bytes, file) ? strcspn(bytes, "\r\n") : 0;
  fclose(file);
  const char *start = skip_byte_order_mark(bytes, length);
  struct parsed header = parse_record(&parser, start, length - (size_t)(start - bytes));
  const struct item *command = member_of(header.record, "command");
  struct peeked peeked = {optional_rank(&(struct decoder){0}, header.record),
                          command ? hash_item(0, command) : 0};
  arena_release(&parser.arena);
  return peeked;
}

uint64_t hash_of_command(const char *command) {
  return hash_item(
      0, &(struct item){ITEM_STRING, (uint32_t)strlen(command), "command", .string = command});
}
