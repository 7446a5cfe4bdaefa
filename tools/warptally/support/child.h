// Runs another program.
#ifndef WARPTALLY_SUPPORT_CHILD_H
#define WARPTALLY_SUPPORT_CHILD_H

#include <stdbool.h>
#include <stddef.h>

// Runs it in this one's place: same input, same signals, same ending. Returns 0 with the status of
// waitpid, or the errno for why the program did not start. Its stdout is the descriptor `output`.
int run_child(char *const *words, int output, int *status);

// Runs a program for what it prints on both streams, of which `text` gets the start, without the
// last newline. False if it fails.
bool read_output(char *const *words, char *text, size_t size);

// Whether the signal is one by which a user or a batch system ends a job.
bool is_stop_signal(int number);
// Such a signal that this process got while a child ran, whatever the child made of it; or zero.
int received_stop_signal(void);

// The exit status that passes the child's on. If a signal killed it, this process dies of that too.
int pass_on_ending(int status);

#endif
