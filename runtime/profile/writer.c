#include "profile/writer.h"

#include "profile/format.h"
#include "profile/path.h"
#include "session/guest.h"
#include "session/settings.h"
#include "support/json_string.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Far above the descriptors that a program expects to be handed.
enum { HIGH_DESCRIPTOR = 200 };

static struct {
  char path[PATH_MAX + 32];
  FILE *pending; // Null once writing has failed.
  char *bytes;
  size_t length;
} profile;

// The file is opened anew each time, because a program may close descriptors that are not its own
// and reuse their numbers.
static bool append(const char *path, const char *bytes, size_t length) {
  int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0)
    return false;
  int error = guest_write(file, bytes, length) ? 0 : errno;
  if (close(file) && !error)
    error = errno;
  errno = error;
  return !error;
}

static bool is_listed(const char *path) {
  FILE *list = settings.profile_list ? fopen(settings.profile_list, "re") : NULL;
  if (!list)
    return false;
  char *entry = NULL;
  size_t capacity = 0;
  bool found = false;
  while (!found && getdelim(&entry, &capacity, '\0', list) > 0)
    found = !strcmp(entry, path);
  free(entry);
  fclose(list);
  return found;
}

// Empties the file and holds a lock on it until the process ends. Fails with EWOULDBLOCK if the
// file belongs to a live process, or to an earlier process of the same `warptally run`.
static bool claim(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    return false;
  struct stat status;
  int error = fstat(file, &status) ? errno : 0;
  if (!error && S_ISREG(status.st_mode)) {
    if ((flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) || is_listed(path))
      error = EWOULDBLOCK;
    else if (ftruncate(file, 0))
      error = errno;
    else
      fcntl(file, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  }
  close(file);
  errno = error;
  return !error;
}

// Returns null, or why there can be no profile.
static const char *create_file(void) {
  char expanded[PATH_MAX];
  const char *problem = expand_profile_path(settings.output, expanded);
  if (problem)
    return problem;
  bool is_absolute = *expanded == '/';
  int length = snprintf(profile.path, PATH_MAX, "%s%s%s", is_absolute ? "" : settings.directory,
                        is_absolute ? "" : "/", expanded);
  if (length >= PATH_MAX)
    return strerror(ENAMETOOLONG);
  problem = check_profile_path(profile.path);
  if (problem || claim(profile.path))
    return problem;
  if (errno != EWOULDBLOCK)
    return strerror(errno);
  snprintf(profile.path + length, sizeof profile.path - (size_t)length, ".%ld", (long)getpid());
  problem = check_profile_path(profile.path);
  if (problem || !claim(profile.path))
    return problem ? problem : strerror(errno);
  guest_say(
      "warning: another process has written %.*s, so this one writes %s; put %%p in the path to "
      "give each its own",
      length, profile.path, profile.path);
  return NULL;
}

bool profile_open(void) {
  const char *problem = create_file();
  profile.pending = problem ? NULL : open_memstream(&profile.bytes, &profile.length);
  if (!profile.pending) {
    guest_say("warning: cannot write the profile to '%s': %s. The program runs without profiling; "
              "set WARPTALLY_OUTPUT to another path",
              settings.output, problem ? problem : strerror(errno));
    return false;
  }
  if (settings.profile_list)
    append(settings.profile_list, profile.path, strlen(profile.path) + 1);

  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, sizeof host - 1);
  fputs(PROFILE_MAGIC, profile.pending);
  record_number("version", PROFILE_VERSION);
  record_string("writer", WT_VERSION);
  record_string("command", settings.command);
  record_string("host", host);
  record_number("pid", (uint64_t)getpid());
  record_string("counting", settings.exact ? "exact" : "sampled");
  record_end();
  profile_flush();
  return profile.pending;
}

const char *profile_path(void) {
  return profile.pending ? profile.path : NULL;
}

void profile_flush(void) {
  if (!profile.pending)
    return;
  if (!fflush(profile.pending) && !ferror(profile.pending) &&
      (!profile.length || append(profile.path, profile.bytes, profile.length))) {
    fseek(profile.pending, 0, SEEK_SET);
    return;
  }
  guest_say("warning: cannot write the profile '%s': %s. It is cut short; the program goes on",
            profile.path, strerror(errno));
  fclose(profile.pending);
  free(profile.bytes);
  profile.pending = NULL;
}

void record_begin(const char *type) {
  if (profile.pending)
    fprintf(profile.pending, "{\"type\":\"%s\"", type);
}

void record_end(void) {
  if (profile.pending)
    fputs("}\n", profile.pending);
}

static bool put_key(const char *key) {
  return profile.pending && fprintf(profile.pending, ",\"%s\":", key) > 0;
}

// JSON readers stop at signed 64 bits.
static void put_number(uint64_t value) {
  fprintf(profile.pending, "%" PRIu64, value > INT64_MAX ? INT64_MAX : value);
}

void record_string(const char *key, const char *value) {
  if (value && put_key(key))
    put_json_string(profile.pending, value);
}

void record_number(const char *key, uint64_t value) {
  if (put_key(key))
    put_number(value);
}

void record_flag(const char *key, bool is_set) {
  if (is_set && put_key(key))
    fputs("true", profile.pending);
}

void record_numbers(const char *key, const uint64_t *values, size_t count) {
  if (!put_key(key))
    return;
  fputc('[', profile.pending);
  for (size_t i = 0; i < count; i++) {
    if (i)
      fputc(',', profile.pending);
    put_number(values[i]);
  }
  fputc(']', profile.pending);
}

void record_json(const char *key, const char *json, size_t length) {
  if (put_key(key))
    fwrite(json, 1, length, profile.pending);
}

void record_warning(const char *code, const char *format, ...) {
  char message[GUEST_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  guest_say("warning: %s", message);
  record_begin("warning");
  record_string("code", code);
  record_string("message", message);
  record_end();
}
