#include "profile/compaction.h"

#include <search.h>
#include <string.h>

#define TYPE(name) "{\"type\":\"" name "\""

// The records that replace earlier ones. Their key is their text up to and including `key_end`. No
// other record may refer to one of these, since only the last of a key keeps its place.
static const struct {
  const char *start;
  const char *key_end;
} replacing[] = {
    {TYPE("launches") ",", ",\"launches\":"},
    {TYPE("skipped") ",", ",\"launches\":"},
    {TYPE("times") ",\"id\":", ","},
    {TYPE("calls") ",\"id\":", ","},
    {TYPE("samples") ",\"id\":", ","},
    {TYPE("sass") ",\"id\":", ","},
    {TYPE("incident") ",\"id\":", ","},
    {TYPE("memory"), ","},
    {TYPE("total") ",\"topic\":", ","},
    {TYPE("held"), ","},
    {TYPE("peaks"), ","},
    {TYPE("lifetimes") ",\"id\":", ","},
    {TYPE("spans"), ","},
    {TYPE("span") ",\"id\":", ","},
    {TYPE("writes") ",\"id\":", ","},
    {TYPE("bad-frees") ",\"id\":", ","},
};

// Zero for a record that replaces none.
static size_t key_length(const char *line) {
  size_t length = (size_t)((const char *)rawmemchr(line, '\n') - line);
  for (size_t i = 0; i < sizeof replacing / sizeof *replacing; i++) {
    size_t start = strlen(replacing[i].start);
    if (length < start || memcmp(line, replacing[i].start, start) != 0)
      continue;
    size_t end_length = strlen(replacing[i].key_end);
    const char *end = memmem(line + start, length - start, replacing[i].key_end, end_length);
    return end ? (size_t)(end - line) + end_length : 0;
  }
  return 0;
}

static int compare_keys(const void *left, const void *right) {
  size_t left_length = key_length(left);
  size_t right_length = key_length(right);
  if (left_length != right_length)
    return left_length < right_length ? -1 : 1;
  return memcmp(left, right, left_length);
}

static void leave_line(void *line) {
  (void)line;
}

// A replaced line's first byte becomes zero.
static void mark_replaced(char *text, const char *end) {
  void *latest = NULL;
  for (char *line = text; line < end; line = (char *)rawmemchr(line, '\n') + 1) {
    char **known = key_length(line) ? (char **)tsearch(line, &latest, compare_keys) : NULL;
    if (known && *known != line) {
      **known = '\0';
      *known = line;
    }
  }
  tdestroy(latest, leave_line);
}

size_t compact_records(char *text, size_t length) {
  if (!length || text[length - 1] != '\n')
    return length;
  mark_replaced(text, text + length);
  size_t kept = 0;
  for (char *line = text; line < text + length;) {
    size_t bytes = (size_t)((char *)rawmemchr(line, '\n') - line) + 1;
    if (*line) {
      memmove(text + kept, line, bytes);
      kept += bytes;
    }
    line += bytes;
  }
  return kept;
}
