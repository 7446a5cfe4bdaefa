// How jobs reach the queue: a folder that only this user can enter, with the socket, the holdings,
// and the links that put the warden in the driver's place.
#ifndef WARPTALLY_QUEUE_DOORWAY_H
#define WARPTALLY_QUEUE_DOORWAY_H

#include "support/arena.h"
#include <stdbool.h>
#include <sys/types.h>

struct doorway {
  const char *folder;
  const char *socket_path;
  int lock; // On the folder, which keeps those that tidy /tmp away from it.
  int listener;
  int holdings;
};

// `driver` is the real one's path, or null on the CPU executor. False after saying why not.
bool open_doorway(struct arena *arena, struct doorway *doorway, const char *driver);
void close_doorway(struct doorway *doorway);

// A caller's descriptor, or -1 with errno set. Those of other users are turned away.
int admit_caller(const struct doorway *doorway, pid_t *process);

#endif
