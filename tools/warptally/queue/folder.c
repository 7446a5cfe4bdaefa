#include "queue/folder.h"

#include "queue/summary.h"
#include "support/compare.h"
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

static bool make_folders(struct arena *arena, const char *folder) {
  char *path = arena_printf(arena, "%s/", folder);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, 0777) && errno != EEXIST)
      return false;
    *slash = '/';
  }
  return true;
}

static uint64_t last_run_in(const char *folder) {
  DIR *entries = opendir(folder);
  if (!entries)
    return 0;
  uint64_t last = 0;
  for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
    char *rest = NULL;
    uint64_t number = strtoull(entry->d_name, &rest, 10);
    last = *rest || number > UINT32_MAX ? last : larger(last, number);
  }
  closedir(entries);
  return last;
}

bool make_run_folder(struct queue *queue, const char *folder) {
  bool may_go_on = make_folders(queue->arena, folder);
  for (uint64_t number = may_go_on ? last_run_in(folder) + 1 : 0; may_go_on; number++) {
    queue->run_folder = arena_printf(queue->arena, "%s%s%" PRIu64, folder,
                                     ends_with(folder, "/") ? "" : "/", number);
    if (!mkdir(queue->run_folder, 0777))
      return true;
    may_go_on = errno == EEXIST;
  }
  say("cannot make a folder for the logs in %s: %s; choose another with --folder", folder,
      strerror(errno));
  return false;
}

bool keep_summary(const struct queue *queue) {
  const char *path = arena_printf(queue->arena, "%s/summary.json", queue->run_folder);
  FILE *file = fopen(path, "we");
  if (file)
    write_queue_json(queue, file);
  bool has_failed = file && ferror(file);
  if (file && !fclose(file) && !has_failed)
    return true;
  say("cannot write %s: %s", path, strerror(errno));
  return false;
}
