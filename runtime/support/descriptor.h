// Descriptors that are kept open in another's process.
#ifndef WARPTALLY_SUPPORT_DESCRIPTOR_H
#define WARPTALLY_SUPPORT_DESCRIPTOR_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

// Far above the descriptors that a program expects to be handed.
enum { HIGH_DESCRIPTOR = 200 };

// A program may close descriptors that are not its own, and reuse their numbers.
struct kept_file {
  int number;
  dev_t device;
  ino_t inode; // Zero if nothing is kept.
};

// Takes over an open descriptor, and moves it out of the program's way.
static inline struct kept_file keep_file(int file) {
  int moved = fcntl(file, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  if (moved < 0 && file <= STDERR_FILENO)
    moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved >= 0) {
    close(file);
    file = moved;
  }
  struct stat status = {0};
  fstat(file, &status);
  return (struct kept_file){file, status.st_dev, status.st_ino};
}

static inline bool is_same_file(const struct kept_file *file, const struct stat *status) {
  return status->st_dev == file->device && status->st_ino == file->inode;
}

static inline bool is_still_kept(const struct kept_file *file) {
  struct stat status;
  return file->inode && !fstat(file->number, &status) && is_same_file(file, &status);
}

static inline bool is_file_at(const struct kept_file *file, const char *path) {
  struct stat status;
  return !stat(path, &status) && is_same_file(file, &status);
}

static inline void drop_file(struct kept_file *file) {
  if (is_still_kept(file))
    close(file->number);
  file->inode = 0;
}

#endif
