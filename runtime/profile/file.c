#include "profile/file.h"

#include "profile/claim.h"
#include "profile/compaction.h"
#include "profile/listing.h"
#include "session/guest.h"
#include "session/settings.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

// The file is compacted when it has doubled and grown by this much more.
enum { SLACK_BYTES = 1 << 20 };

static struct {
  char path[PATH_MAX];
  struct kept_file kept;
  bool is_open;
  bool is_regular;
  size_t header_bytes;
  size_t lasting_bytes;
  size_t passing_bytes;
  size_t compacted_bytes;
} file;

bool file_open(void) {
  listing_join();
  const char *problem = claim_profile(file.path, &file.kept);
  listing_add(problem ? NULL : file.path);
  if (problem) {
    guest_say("warning: cannot write the profile to '%s': %s. The program runs without profiling; "
              "set WARPTALLY_OUTPUT to another path",
              settings.output, problem);
    return false;
  }
  struct stat status;
  file.is_regular = !fstat(file.kept.number, &status) && S_ISREG(status.st_mode);
  file.is_open = true;
  return true;
}

const char *file_path(void) {
  return file.is_open ? file.path : NULL;
}

// Opens the file again if the program has closed it. Fails if it has been removed.
static bool reach(void) {
  if (!is_still_kept(&file.kept)) {
    int opened = is_file_at(&file.kept, file.path) ? open(file.path, O_RDWR | O_CLOEXEC) : -1;
    if (opened < 0)
      return false;
    file.kept = keep_file(opened);
    if (file.is_regular)
      flock(file.kept.number, LOCK_EX | LOCK_NB);
  }
  struct stat status;
  errno = ENOENT;
  return !fstat(file.kept.number, &status) && status.st_nlink;
}

// A network file system sends the bytes, and reports a failure, only as a descriptor is closed.
static bool write_at(int number, size_t offset, const char *bytes, size_t length) {
  if ((file.is_regular && lseek(number, (off_t)offset, SEEK_SET) < 0) ||
      !guest_write(number, bytes, length))
    return false;
  int copy = fcntl(number, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  return copy < 0 || !close(copy);
}

static void mark_cut_short(const char *cause) {
  char record[HEADER_BLANKS + 1];
  int length = snprintf(record, sizeof record,
                        "\n{\"type\":\"warning\",\"code\":\"cut-short\",\"message\":\"the profile "
                        "is cut short, because it could not be written: %.48s\"}",
                        cause);
  if (!ftruncate(file.kept.number, (off_t)file.lasting_bytes))
    write_at(file.kept.number, file.header_bytes - 1 - HEADER_BLANKS, record, (size_t)length);
}

void file_fail(int error) {
  if (!file.is_open)
    return;
  file.is_open = false;
  guest_say("warning: cannot write the profile '%s': %s. %s; the program goes on", file.path,
            strerror(error), file.lasting_bytes ? "It is cut short" : "Nothing is measured");
  if (!file.is_regular || !reach())
    return;
  if (file.lasting_bytes)
    mark_cut_short(strerrordesc_np(error));
  else
    unlink(file.path);
}

// Readers see either file whole. The copy has a hidden name, so that no wildcard matches it.
static bool replace_with(const char *bytes, size_t length) {
  char real[PATH_MAX];
  char name[PATH_MAX + 32];
  struct stat status;
  if (!realpath(file.path, real) || stat(real, &status) || !is_same_file(&file.kept, &status))
    return false;
  snprintf(name, sizeof name, "%.*s/.warptally-XXXXXX", (int)(strrchr(real, '/') - real), real);
  int opened = mkostemp(name, O_CLOEXEC);
  if (opened < 0)
    return false;
  struct kept_file copy = keep_file(opened);
  flock(copy.number, LOCK_EX | LOCK_NB);
  fchmod(copy.number, status.st_mode & ACCESSPERMS);
  if (!write_at(copy.number, 0, bytes, length) || rename(name, real)) {
    unlink(name);
    drop_file(&copy);
    return false;
  }
  struct kept_file old = file.kept;
  file.kept = copy;
  file.lasting_bytes = length - file.passing_bytes;
  drop_file(&old);
  return true;
}

// A failure costs only space.
static void compact(void) {
  size_t length = file.lasting_bytes + file.passing_bytes;
  char *text = malloc(length);
  if (text && pread(file.kept.number, text, length, 0) == (ssize_t)length) {
    size_t left = compact_records(text, length);
    if (left < length)
      replace_with(text, left);
  }
  free(text);
  file.compacted_bytes = file.lasting_bytes;
}

// Counts the whole lines that a failed write got out.
static void keep_written_lines(const char *bytes, size_t length) {
  struct stat status;
  if (!file.lasting_bytes || fstat(file.kept.number, &status) ||
      (size_t)status.st_size < file.lasting_bytes)
    return;
  size_t written = (size_t)status.st_size - file.lasting_bytes;
  const char *last = memrchr(bytes, '\n', written < length ? written : length);
  if (last)
    file.lasting_bytes += (size_t)(last + 1 - bytes);
}

void file_append(const char *bytes, size_t length, size_t passing) {
  if (!file.is_open || (!length && !file.passing_bytes))
    return;
  if (!reach() || (file.is_regular && file.passing_bytes &&
                   ftruncate(file.kept.number, (off_t)file.lasting_bytes))) {
    file_fail(errno);
    return;
  }
  if (!write_at(file.kept.number, file.lasting_bytes, bytes, length)) {
    int error = errno;
    keep_written_lines(bytes, length - passing);
    file_fail(error);
    return;
  }
  if (!file.header_bytes)
    file.header_bytes = (size_t)((const char *)rawmemchr(bytes, '\n') + 1 - bytes);
  file.lasting_bytes += length - passing;
  file.passing_bytes = passing;
  if (file.is_regular && file.lasting_bytes > 2 * file.compacted_bytes + SLACK_BYTES)
    compact();
}

void file_disown(void) {
  file.is_open = false;
  drop_file(&file.kept);
}
