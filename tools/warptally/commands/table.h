// All commands, and what is said of them.
#ifndef WARPTALLY_COMMANDS_TABLE_H
#define WARPTALLY_COMMANDS_TABLE_H

#include "commands/command.h"

// In the order in which they are listed. It ends with a null.
extern const struct command *const commands[];

words command_names(struct arena *arena);

// The help of warptally itself.
struct help overview(struct arena *arena);

#endif
