// A file has a line of numbers: the version, the time alone, the growth, whether the job lends, and
// the steps of its curve. The command follows, for people.
#include "queue/remembered.h"

#include "share/protocol.h"
#include "support/clock.h"
#include "support/compare.h"
#include "support/hash.h"
#include "support/installation.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { VERSION = 1, MOST_KEY_WORDS = 64 };
enum { AT_VERSION, AT_SOLO, AT_GROWTH, AT_LENDS, AT_STEPS };
enum { NUMBERS = AT_STEPS + 2 * MOST_NEED_STEPS };

// Other files on the line may be its results, which change with every run.
static bool is_program(const char *path) {
  const char *dot = strrchr(path, '.');
  return !access(path, X_OK) || (dot && is_one_of(dot, ".sh .bash .py .jl .pl .R .m .lua .jar"));
}

static uint64_t hash_program(uint64_t hash, const char *path) {
  struct stat status;
  if (!path || stat(path, &status) || !S_ISREG(status.st_mode) || !is_program(path))
    return hash;
  uint64_t marks[] = {ns_of(status.st_mtim), (uint64_t)status.st_size};
  return hash_bytes(hash, (const char *)marks, sizeof marks);
}

const char *key_of_job(struct arena *arena, const struct job *job, bool is_on_cpu) {
  char folder[PATH_MAX] = "";
  uint64_t hash = hash_bytes(EMPTY_HASH, is_on_cpu ? "cpu" : "gpu", sizeof "cpu");
  if (getcwd(folder, sizeof folder))
    hash = hash_bytes(hash, folder, strlen(folder) + 1);
  hash = hash_bytes(hash, job->command, strlen(job->command));
  struct arena scratch = arena_beside(arena);
  for (size_t i = 0; i < job->words.count && i < MOST_KEY_WORDS; i++)
    hash = hash_program(hash, i ? job->words.items[i] : find_program(&scratch, *job->words.items));
  arena_release(&scratch);
  return arena_printf(arena, "%016" PRIx64, hash);
}

// Zero if the line is damaged.
static size_t read_numbers(FILE *file, uint64_t numbers[NUMBERS]) {
  char line[NUMBERS * sizeof "18446744073709551615" + 2];
  char *at = fgets(line, sizeof line, file);
  size_t count = 0;
  while (at && count < NUMBERS && *at >= '0' && *at <= '9') {
    numbers[count++] = strtoull(at, &at, 10);
    at += *at == ' ';
  }
  return at && *at == '\n' ? count : 0;
}

struct need recall_need(struct arena *arena, const char *folder, const struct job *job) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, job->key);
  FILE *file = fopen(path, "re");
  if (!file)
    return (struct need){0};
  uint64_t numbers[NUMBERS];
  size_t count = read_numbers(file, numbers);
  struct stat status = {0};
  fstat(fileno(file), &status);
  fclose(file);
  if (count < AT_STEPS || (count - AT_STEPS) % 2 || numbers[AT_VERSION] != VERSION)
    return (struct need){0};
  if (count == AT_STEPS)
    return (struct need){.written_ns = ns_of(status.st_mtim)};
  struct need_curve *curve = ARENA_NEW(arena, struct need_curve, 1);
  for (const uint64_t *at = numbers + AT_STEPS; at < numbers + count; at += 2)
    curve->steps[curve->count++] = (struct need_step){at[0], smaller(at[1], MOST_SHARE_BYTES)};
  return (struct need){.source = NEED_REMEMBERED,
                       .bytes = need_after(curve, 0),
                       .growth = smaller(numbers[AT_GROWTH], MOST_SHARE_BYTES),
                       .curve = curve,
                       .lends = numbers[AT_LENDS],
                       .solo_ns = numbers[AT_SOLO],
                       .written_ns = ns_of(status.st_mtim)};
}

// Another queue may read the file at any time.
bool remember_need(const char *folder, const struct job *job, const struct need *need) {
  char path[PATH_MAX];
  char temporary[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, job->key);
  snprintf(temporary, sizeof temporary, "%s/.%s.%d", folder, job->key, getpid());
  FILE *file = !mkdir(folder, 0777) || errno == EEXIST ? fopen(temporary, "we") : NULL;
  if (!file)
    return false;
  fprintf(file, "%d %" PRIu64 " %" PRIu64 " %d", VERSION, need->solo_ns, need->growth, need->lends);
  for (size_t i = 0; need->curve && i < need->curve->count; i++)
    fprintf(file, " %" PRIu64 " %" PRIu64, need->curve->steps[i].allocated,
            need->curve->steps[i].bytes);
  fprintf(file, "\n%s\n", job->command);
  if (!fclose(file) && !rename(temporary, path))
    return true;
  int error = errno;
  unlink(temporary);
  errno = error;
  return false;
}
