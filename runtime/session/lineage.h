// Which process this is: of which run, which rank, and whose child.
#ifndef WARPTALLY_SESSION_LINEAGE_H
#define WARPTALLY_SESSION_LINEAGE_H

#include "support/launcher.h"

enum { BUILD_ID_BYTES = 65 };

struct lineage {
  struct launcher launcher;
  char run[ID_BYTES];
  long parent;                // The nearest ancestor that has the runtime, or zero.
  char build[BUILD_ID_BYTES]; // The executable's build id in hex. Empty if it has none.
};

extern struct lineage lineage;

// Reads it, and leaves in the environment what the programs that this one starts need for theirs.
void lineage_load(void);
// Call in a forked child.
void lineage_descend(void);
// Once this process has a profile, a program that it becomes by exec counts as its child.
void lineage_note_profile(void);

#endif
