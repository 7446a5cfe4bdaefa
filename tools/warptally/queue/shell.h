// What the queue knows of shell commands: where they end, and whether they can start.
#ifndef WARPTALLY_QUEUE_SHELL_H
#define WARPTALLY_QUEUE_SHELL_H

#include "queue/job.h"
#include "support/map.h"

struct shell {
  struct arena *arena;
  const char *path;
  struct map verdicts; // By command, and by program.
};

struct shell find_shell(struct arena *arena);

// Up to the first blank outside quotes and substitutions.
size_t word_length(const char *text);
// Without the comment and the blanks at its end.
size_t command_length(const char *text);

// What to hand to the shell.
const char *command_to_run(struct arena *arena, const struct job *job);

// The program and its arguments, if the line is no more than that and where the output goes. Empty
// otherwise.
words plain_command(const struct job *job);

// Null, or why the job would fail before its program ran. Nothing of it is run.
const char *vet_command(struct shell *shell, const struct job *job);

#endif
