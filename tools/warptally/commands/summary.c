#include "commands/summary.h"

#include "output/output.h"
#include "source/accepting.h"
#include "support/words.h"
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
  for (; getdelim(&path, &capacity, '\0', file) > 0; count++)
    if (is_regular_file(path))
      *APPEND(arena, profiles->list) = arena_string(arena, path);
  free(path);
  fclose(file);
  return count;
}

const char *from_here(const char *path) {
  char folder[PATH_MAX];
  size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
  return length && !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : path;
}

void summarize(struct arena *arena, const struct profiles *profiles, bool is_quiet,
               const char *all) {
  struct report *report = build_report(arena, profiles, (struct report_options){.advises = true});
  struct text_options options = {.skip_runtime_warnings = true};
  if (is_quiet || report_is_empty(report)) {
    say_warnings(arena, report, options);
    warn_of_bad_accesses(arena, report, HARM_STRAY_READ);
    if (report_is_empty(report) && !report->is_complete && !report->refused_files &&
        !ran_out_of_room(report))
      say("warning: the program ended before anything was written, so there is no report");
    return;
  }
  accept_findings(open_tree(arena, NULL), report);
  FILE *buffered = open_buffered_stderr();
  FILE *out = buffered ? buffered : stderr;
  fputc('\n', out);
  write_text(arena, report, out, options);
  if (buffered)
    fclose(buffered);
  size_t others = profiles->list.count - 1;
  if (others && all)
    say("for every line: warptally report --source %s", all);
  else
    say("for every line: warptally report --source %s%s",
        quoted_to_show(arena, from_here(profiles->list.items[0])),
        others ? arena_printf(arena, " (and the %zu written after it)", others) : "");
}
