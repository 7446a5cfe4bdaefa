#include "diagnostics/sarif_parts.h"

#include "support/plain_text.h"
#include <ctype.h>
#include <string.h>

enum { MOST_SNIPPET_BYTES = 400 };

const char *without_controls(struct arena *arena, const char *text) {
  char *plain = arena_string(arena, text);
  for (char *tab = plain; (tab = strchr(tab, '\t'));)
    *tab = ' ';
  make_plain(plain);
  return plain;
}

const char *plain_message(struct arena *arena, const char *text) {
  text = without_controls(arena, text);
  char *plain = ARENA_NEW(arena, char, 2 * strlen(text) + 1);
  for (char *end = plain; *text; *end++ = *text++) {
    if (*text == '{' || *text == '}')
      *end++ = *text;
    else if (strchr("[]\\", *text))
      *end++ = '\\';
  }
  return plain;
}

void put_message(struct sarif *sarif, const char *key, const char *text) {
  open_nested(&sarif->json, key, '{');
  put_string(&sarif->json, "text", text);
  close_nested(&sarif->json, '}');
}

const char *uri_of(struct arena *arena, const char *path) {
  static const char scheme[] = "file://";
  char *uri = ARENA_NEW(arena, char, sizeof scheme + 3 * strlen(path));
  char *end = *path == '/' ? stpcpy(uri, scheme) : uri;
  for (; *path; path++) {
    if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
      *end++ = *path;
    else
      end += sprintf(end, "%%%02X", (unsigned char)*path);
  }
  return uri;
}

// Our columns count bytes, and SARIF's count the code units of UTF-16.
static uint64_t column_at(const char *text, const char *at) {
  uint64_t column = 1;
  for (size_t length = 0; text < at; text += length ? length : 1) {
    length = utf8_length(text);
    column += length == 4 ? 2 : 1;
  }
  return column;
}

static void put_snippet(struct sarif *sarif, const char *start, const char *end) {
  if (end - start > MOST_SNIPPET_BYTES)
    return;
  for (const char *at = start; at < end; at += utf8_length(at))
    if (!utf8_length(at) || (*at != '\t' && is_control(at)))
      return;
  put_message(sarif, "snippet", arena_printf(sarif->arena, "%.*s", (int)(end - start), start));
}

// From the place's column, or else from the start of its code, to the end of the line.
static void put_columns(struct sarif *sarif, const struct place *place) {
  const char *text = place->text;
  if (!text || !text[strspn(text, " \t")]) {
    put_number(&sarif->json, "startColumn", place->column ? place->column : 1);
    return;
  }
  const char *start = text + strspn(text, " \t");
  const char *end = start + strnlen(start, UINT16_MAX);
  while (end > start + 1 && isspace((unsigned char)end[-1]))
    end--;
  if (place->column && place->column <= end - text)
    start = text + place->column - 1;
  while (start > text && (*start & 0xc0) == 0x80) // Inside a character.
    start--;
  put_number(&sarif->json, "startColumn", column_at(text, start));
  put_number(&sarif->json, "endColumn", column_at(text, end));
  put_snippet(sarif, start, end);
}

void put_physical_location(struct sarif *sarif, const struct place *place) {
  struct json *json = &sarif->json;
  const struct whereabouts *file = find_file(sarif->tree, place);
  uint32_t line = place->line ? place->line : 1;
  open_nested(json, "physicalLocation", '{');
  open_nested(json, "artifactLocation", '{');
  put_string(json, "uri", uri_of(sarif->arena, file->in_root ? file->in_root : file->path));
  if (file->in_root)
    put_string(json, "uriBaseId", ROOT_ID);
  close_nested(json, '}');
  open_nested(json, "region", '{');
  put_number(json, "startLine", line);
  put_number(json, "endLine", line);
  put_columns(sarif, place);
  close_nested(json, '}');
  close_nested(json, '}');
}
