#include "profile/catalog.h"

#include "support/hash.h"
#include <inttypes.h>
#include <string.h>

const char *catalog_string(struct catalog *catalog, const char *text) {
  char *kept = text ? map_get(&catalog->strings, text) : NULL;
  if (text && !kept) {
    kept = arena_string(catalog->arena, text);
    map_put(catalog->arena, &catalog->strings, kept, kept);
  }
  return kept;
}

const char *skip_byte_order_mark(const char *text, size_t length) {
  return length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? text + 3 : text;
}

// Lines end where the compiler ends them: at LF, CRLF or CR.
static void split_lines(struct arena *arena, struct source *source, const char *text,
                        size_t length) {
  char *rest = ARENA_NEW(arena, char, length + 1);
  for (size_t i = 0; i < length; i++)
    rest[i] = (char)(text[i] ? text[i] : '?'); // A zero byte would end the whole text.
  while (rest && *rest) {
    char *line = rest;
    char *end = line + strcspn(line, "\r\n");
    rest = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
    *end = '\0';
    *APPEND(arena, source->lines) = line;
  }
}

const struct source *catalog_source(struct catalog *catalog, const char *text, size_t length) {
  const char *start = skip_byte_order_mark(text, length);
  length -= (size_t)(start - text);
  bool is_new = false;
  struct source *source =
      map_item(catalog->arena, &catalog->sources,
               make_key("%" PRIx64 " %zu", hash_bytes(EMPTY_HASH, start, length), length).text,
               sizeof *source, &is_new);
  if (is_new)
    split_lines(catalog->arena, source, start, length);
  return source;
}

const struct file *catalog_file(struct catalog *catalog, struct file file) {
  struct key key = make_key("%p %p %p %d", (const void *)file.name, (const void *)file.path,
                            (const void *)file.source, file.is_users);
  bool is_new = false;
  struct file *kept =
      map_item(catalog->arena, &catalog->files_by_key, key.text, sizeof file, &is_new);
  if (is_new) {
    *kept = file;
    kept->label = file.name;
    *APPEND(catalog->arena, catalog->files) = kept;
  }
  return kept;
}
