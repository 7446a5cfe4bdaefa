#include "queue/doorway.h"

#include "output/terminal.h"
#include "share/protocol.h"
#include "support/cuda_libraries.h"
#include "support/installation.h"
#include "support/preload.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_NAME "socket"

// A socket's path is short, and the loader's lists can't quote. Some file systems have no sockets.
static bool listen_in(struct arena *arena, struct doorway *doorway, const char *parent) {
  char real[PATH_MAX];
  if (!parent || !realpath(parent, real) || strpbrk(real, " :$"))
    return false;
  char *folder = arena_printf(arena, "%s/warptally-XXXXXX", real);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(folder) + sizeof "/" SOCKET_NAME > sizeof address.sun_path || !mkdtemp(folder))
    return false;
  *doorway =
      (struct doorway){folder, arena_printf(arena, "%s/" SOCKET_NAME, folder),
                       open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                       socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), -1};
  if (doorway->lock < 0) {
    close(doorway->listener);
    rmdir(folder);
    return false;
  }
  flock(doorway->lock, LOCK_SH | LOCK_NB);
  memcpy(address.sun_path, doorway->socket_path, strlen(doorway->socket_path));
  doorway->holdings =
      openat(doorway->lock, SOCKET_NAME HOLDINGS_SUFFIX, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (doorway->listener >= 0 && doorway->holdings >= 0 &&
      !bind(doorway->listener, (const struct sockaddr *)&address, sizeof address) &&
      !listen(doorway->listener, SOMAXCONN))
    return true;
  int error = errno;
  close_doorway(doorway);
  errno = error;
  return false;
}

// AddressSanitizer refuses to run after another library unless it is told not to mind.
static bool post_warden(struct arena *arena, const struct doorway *doorway, const char *driver) {
  const char *warden = arena_printf(arena, "%s/" WARDEN_LIBRARY, find_library_folder(arena));
  if (symlinkat(warden, doorway->lock, CUDA_DRIVER_LIBRARY) ||
      symlinkat(driver, doorway->lock, REAL_DRIVER_NAME) ||
      !preload_library(doorway->folder, CUDA_DRIVER_LIBRARY, false)) {
    say("cannot load %s: %s; " INSTALL_REMEDY, warden, strerror(errno));
    return false;
  }
  const char *options = getenv("ASAN_OPTIONS");
  setenv("ASAN_OPTIONS", arena_printf(arena, "verify_asan_link_order=0:%s", options ? options : ""),
         1);
  return true;
}

bool open_doorway(struct arena *arena, struct doorway *doorway, const char *driver) {
  if (!listen_in(arena, doorway, getenv("TMPDIR")) && !listen_in(arena, doorway, "/tmp")) {
    say("cannot make the queue's socket: %s; set TMPDIR to a folder with a short, plain path",
        strerror(errno));
    return false;
  }
  if (!driver || post_warden(arena, doorway, driver))
    return true;
  close_doorway(doorway);
  return false;
}

void close_doorway(struct doorway *doorway) {
  unlinkat(doorway->lock, SOCKET_NAME, 0);
  unlinkat(doorway->lock, SOCKET_NAME HOLDINGS_SUFFIX, 0);
  unlinkat(doorway->lock, CUDA_DRIVER_LIBRARY, 0);
  unlinkat(doorway->lock, REAL_DRIVER_NAME, 0);
  rmdir(doorway->folder);
  close(doorway->holdings);
  close(doorway->listener);
  close(doorway->lock);
}

int admit_caller(const struct doorway *doorway, pid_t *process) {
  for (;;) {
    int file = accept4(doorway->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (file < 0 ||
        (!getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == geteuid())) {
      *process = peer.pid;
      return file;
    }
    close(file);
  }
}
