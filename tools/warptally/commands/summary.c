#include "commands/summary.h"

#include "output/output.h"
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *create_profile_list(struct arena *arena) {
  const char *folders[] = {getenv("TMPDIR"), "/tmp", "."};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
    char folder[PATH_MAX];
    if (!folders[i] || !realpath(folders[i], folder))
      continue;
    char *path = arena_printf(arena, "%s/warptally-XXXXXX", folder);
    int file = mkstemp(path);
    if (file >= 0) {
      close(file);
      return path;
    }
  }
  return NULL;
}

static bool is_regular_file(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode);
}

size_t read_listed_profiles(struct arena *arena, const char *list, struct profiles *profiles) {
  FILE *file = fopen(list, "re");
  if (!file)
    return 0;
  char *path = NULL;
  size_t capacity = 0;
  size_t count = 0;
  for (; getdelim(&path, &capacity, '\0', file) > 0; count++) {
    size_t whole = profiles->list.count;
    const char *error =
        is_regular_file(path) ? read_profiles(arena, arena_string(arena, path), profiles) : NULL;
    if (error) {
      say("warning: %s", error);
      profiles->list.count = whole;
    }
  }
  free(path);
  fclose(file);
  return count;
}

// As one would type it in a shell, from this folder.
static const char *as_typed(struct arena *arena, const char *path) {
  char folder[PATH_MAX];
  size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
  if (length && !strncmp(path, folder, length) && path[length] == '/')
    path += length + 1;
  return strpbrk(path, " \"$&()*;<>?[\\`|") ? arena_printf(arena, "'%s'", path) : path;
}

void summarize(struct arena *arena, const struct profiles *profiles, bool is_quiet) {
  const struct report *report = build_report(arena, profiles, NULL);
  if (is_quiet || report_is_empty(report)) {
    EACH(warning, report->warnings)
      if (!warning->is_from_runtime)
        say("warning: %s", warning->message);
    warn_of_bad_accesses(arena, report, HARM_STRAY_READ);
    if (report_is_empty(report) && !report->is_complete)
      say("warning: the program ended before anything was written, so there is no report");
    return;
  }
  fputc('\n', stderr);
  write_text(arena, report, stderr, (struct text_options){.skip_runtime_warnings = true});
  size_t others = profiles->list.count - 1;
  say("for every line: warptally report --source %s%s",
      as_typed(arena, profiles->list.items[0]->path),
      others ? arena_printf(arena, " (and the %zu written after it)", others) : "");
}
