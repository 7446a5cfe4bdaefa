// What mpirun, srun and their kin tell a process through its environment.
#ifndef WARPTALLY_SUPPORT_LAUNCHER_H
#define WARPTALLY_SUPPORT_LAUNCHER_H

#include <stdbool.h>

enum { ID_BYTES = 64 };

struct launcher {
  long rank;          // Negative without a launcher.
  long ranks;         // Zero if unknown.
  char job[ID_BYTES]; // The same on all ranks of one launch. Empty if unknown, or with one rank.
};

struct launcher find_launcher(void);

static inline bool has_other_ranks(const struct launcher *launcher) {
  return launcher->rank >= 0 && launcher->ranks != 1;
}

// Of the environment, Open MPI takes to other hosts only the variables that have its own prefix.
// The first copies warptally's under such names, and the second copies them back in a rank there.
void send_settings_to_ranks(void);
void receive_settings_as_rank(void);

// An id for a run that starts in this process: the job's, or a random one.
void name_run(const struct launcher *launcher, char run[ID_BYTES]);

#endif
