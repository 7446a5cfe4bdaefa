#include "session/guest.h"

#include "support/plain_text.h"
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool guest_write(int file, const char *bytes, size_t length) {
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, &before);

  int error = 0;
  while (length && !error) {
    ssize_t written = write(file, bytes, length);
    if (written > 0) {
      bytes += written;
      length -= (size_t)written;
    } else if (!written || errno != EINTR) {
      error = written ? errno : EIO;
    }
  }
  if (error == EPIPE || error == EFBIG) {
    sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
    sigtimedwait(&signals, NULL, &(struct timespec){0, 0});
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = error;
  return !error;
}

void guest_say(const char *format, ...) {
  char line[2 * GUEST_MESSAGE_BYTES] = "warptally: ";
  size_t length = strlen(line);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line + length, sizeof line - length, format, arguments);
  va_end(arguments);
  length = make_plain(line);
  line[length++] = '\n';
  guest_write(STDERR_FILENO, line, length);
}
