// Tells a signal that was sent to the whole process group from one for this process alone. Nothing
// in the signal says which, so an idle member of the group is asked whether it got one too.
#ifndef WARPTALLY_SUPPORT_WITNESS_H
#define WARPTALLY_SUPPORT_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

struct witness {
  pid_t pid; // Not positive if it could not be started.
  int socket;
};

// Call with the signals blocked that will be asked about.
struct witness witness_start(void);
// Each signal is witnessed once.
bool witness_got(const struct witness *witness, int number);
void witness_end(const struct witness *witness);

#endif
