// Whether another process still lives.
#ifndef WARPTALLY_SUPPORT_LIVENESS_H
#define WARPTALLY_SUPPORT_LIVENESS_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A process whose first thread has ended is a zombie while the others go on. It holds its GPU
// memory until they have ended too, which is after its sockets have closed.
static inline bool is_dead(pid_t process) {
  enum { FIELDS_FROM_STATE_TO_THREADS = 17 };
  char text[1024];
  snprintf(text, sizeof text, "/proc/%d/stat", process);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return errno == ENOENT || errno == ESRCH;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  const char *field = strrchr(text, ')');
  if (!field || !field[1])
    return true;
  bool is_zombie = field[2] == 'Z' || field[2] == 'X';
  for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_THREADS; i++)
    field = strchr(field + 1, ' ');
  return is_zombie && (!field || strtol(field, NULL, 10) <= 1);
}

#endif
