#include "profile/claim.h"

#include "profile/header.h"
#include "profile/path.h"
#include "session/guest.h"
#include "session/lineage.h"
#include "session/settings.h"
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

enum { MOST_ATTEMPTS = 100000, MOST_RANKS = 1 << 20 };

// The path for a rank and, unless that is null, for one of its processes. Returns null, or what is
// wrong.
static const char *name_profile(long rank, const char *process, char path[PATH_MAX]) {
  char pattern[PATH_MAX];
  char expanded[PATH_MAX];
  pattern_for_launcher(settings.output, &lineage.launcher, pattern);
  const char *problem = expand_profile_path(pattern, process ? process : "", rank, expanded);
  if (problem)
    return problem;
  bool has_process = pattern_has(pattern, 'p');
  char ranked[32] = "";
  if (rank > 0 && !has_process && !pattern_has(pattern, 'r'))
    snprintf(ranked, sizeof ranked, ".rank%ld", rank);
  bool is_absolute = *expanded == '/';
  bool adds_process = process && !has_process;
  int length = snprintf(path, PATH_MAX, "%s%s%s%s%s%s", is_absolute ? "" : settings.directory,
                        is_absolute ? "" : "/", expanded, ranked, adds_process ? "." : "",
                        adds_process ? process : "");
  return length < PATH_MAX ? NULL : strerror(ENAMETOOLONG);
}

// Fails with EEXIST if a live process has the file. A file system without locks is no failure.
static bool open_locked(const char *path, int flags, struct kept_file *file) {
  int opened = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
  if (opened < 0)
    return false;
  *file = keep_file(opened);
  // Its owner may have put a compacted copy in its place meanwhile.
  if ((!flock(file->number, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) && is_file_at(file, path))
    return true;
  drop_file(file);
  errno = EEXIST;
  return false;
}

static void remove_unless_live(const char *path) {
  struct kept_file file;
  if (!open_locked(path, 0, &file))
    return;
  unlink(path);
  drop_file(&file);
}

// Those of one run that have their own pids after `path`. A user's copy has another name.
static void remove_further_processes(const char *path, const char *run) {
  char wildcard[PATH_MAX];
  glob_t found;
  if (!*run || !wildcard_for(path, false, wildcard) || glob(wildcard, GLOB_NOSORT, NULL, &found))
    return;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *suffix = strrchr(found.gl_pathv[i] + strlen(path), '.');
    struct profile_header header;
    if (suffix && suffix[1] && !suffix[1 + strspn(suffix + 1, "0123456789-")] &&
        read_profile_header(found.gl_pathv[i], &header) && !strcmp(header.run, run) &&
        header.pid == strtol(suffix + 1, NULL, 10))
      remove_unless_live(found.gl_pathv[i]);
  }
  globfree(&found);
}

// Each rank of this run replaces its own.
static void remove_further_ranks(const struct launcher *old) {
  long ranks = lineage.launcher.rank < 0 ? 1 : lineage.launcher.ranks;
  for (long rank = ranks; ranks && rank < old->ranks && rank < MOST_RANKS; rank++) {
    char path[PATH_MAX];
    struct profile_header header;
    if (!name_profile(rank, NULL, path) && read_profile_header(path, &header) &&
        header.launcher.rank == rank && header.launcher.ranks == old->ranks &&
        !strcmp(header.launcher.job, old->job))
      remove_unless_live(path);
  }
}

// Replaces an earlier run's profile. Fails with EEXIST if it is a live process's or this run's.
static bool take_over(const char *path, struct kept_file *file) {
  if (!open_locked(path, O_CREAT, file))
    return false;
  struct profile_header old;
  bool is_profile = read_profile_header(path, &old);
  int error = is_profile && !strcmp(old.run, lineage.run) ? EEXIST : 0;
  if (!error && ftruncate(file->number, 0))
    error = errno;
  if (error) {
    drop_file(file);
  } else if (is_profile && lineage.launcher.rank <= 0) {
    remove_further_processes(path, old.run);
    remove_further_ranks(&old.launcher);
  }
  errno = error;
  return !error;
}

// Pids repeat across hosts and containers, and after an exec, so no such name is ever replaced.
static const char *create_for_process(char path[PATH_MAX], struct kept_file *file) {
  long rank = lineage.launcher.rank;
  for (long attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    char process[48];
    if (attempt == 1)
      snprintf(process, sizeof process, "%ld", (long)getpid());
    else // Ranks with one pid do not all try the same names.
      snprintf(process, sizeof process, "%ld-%ld", (long)getpid(), attempt + (rank > 0 ? rank : 0));
    const char *problem = name_profile(rank, process, path);
    if (!problem && access(path, F_OK))
      problem = check_profile_path(path);
    if (problem || open_locked(path, O_CREAT | O_EXCL, file))
      return problem;
    if (errno != EEXIST)
      break;
  }
  return strerror(errno);
}

static bool is_device(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISCHR(status.st_mode);
}

static const char *open_device(const char *path, struct kept_file *file) {
  int opened = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
  if (opened < 0)
    return strerror(errno);
  *file = keep_file(opened);
  return NULL;
}

const char *claim_profile(char path[PATH_MAX], struct kept_file *file) {
  if (pattern_has(settings.output, 'p'))
    return create_for_process(path, file);
  if (!name_profile(0, NULL, path) && is_device(path))
    return open_device(path, file);
  if (lineage.parent)
    return create_for_process(path, file);

  char wanted[PATH_MAX];
  const char *problem = name_profile(lineage.launcher.rank, NULL, wanted);
  if (!problem)
    problem = check_profile_path(wanted);
  if (problem)
    return problem;
  memcpy(path, wanted, strlen(wanted) + 1);
  if (take_over(path, file))
    return NULL;
  problem = errno == EEXIST ? create_for_process(path, file) : strerror(errno);
  if (!problem && lineage.launcher.rank <= 0)
    guest_say("warning: another process has written %s, so this one writes %s; put %%p in the "
              "path to give each its own",
              wanted, path);
  return problem;
}

bool wildcard_for_ranks(char wildcard[PATH_MAX]) {
  char pattern[PATH_MAX];
  pattern_for_launcher(settings.output, &lineage.launcher, pattern);
  return wildcard_for(pattern, true, wildcard);
}
