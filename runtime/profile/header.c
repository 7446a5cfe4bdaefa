#include "profile/header.h"

#include "profile/format.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 16384, END_BYTES = 128 };

// The start or the end of a regular file, as a string. Empty on failure.
static void read_part(const char *path, bool is_end, char *text, size_t size) {
  struct stat status;
  int file =
      stat(path, &status) || !S_ISREG(status.st_mode) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = 0;
  if (file >= 0) {
    off_t excess = status.st_size - (off_t)(size - 1);
    length = pread(file, text, size - 1, is_end && excess > 0 ? excess : 0);
    close(file);
  }
  text[length < 0 ? 0 : length] = '\0';
}

// No string can hold a key, because its quotes would be escaped.
static const char *value_of(const char *line, const char *key) {
  char quoted[32];
  int length = snprintf(quoted, sizeof quoted, ",\"%s\":", key);
  const char *found = strstr(line, quoted);
  return found ? found + length : NULL;
}

static long number_of(const char *line, const char *key, long fallback) {
  const char *value = value_of(line, key);
  return value ? strtol(value, NULL, 10) : fallback;
}

static void copy_id(const char *line, const char *key, char id[ID_BYTES]) {
  const char *value = value_of(line, key);
  if (value && *value == '"')
    snprintf(id, ID_BYTES, "%.*s", (int)strcspn(value + 1, "\""), value + 1);
}

bool read_profile_header(const char *path, struct profile_header *header) {
  char line[HEADER_BYTES];
  read_part(path, false, line, sizeof line);
  line[strcspn(line, "\n")] = '\0';
  *header = (struct profile_header){
      .pid = number_of(line, "pid", -1),
      .parent = number_of(line, "parent", -1),
      .launcher = {.rank = number_of(line, "rank", -1), .ranks = number_of(line, "ranks", 0)}};
  copy_id(line, "job", header->launcher.job);
  copy_id(line, "run", header->run);
  return !strncmp(line, PROFILE_MAGIC, strlen(PROFILE_MAGIC));
}

bool has_profile_ended(const char *path) {
  char end[END_BYTES];
  read_part(path, true, end, sizeof end);
  return strstr(end, "\n{\"type\":\"end\"");
}
