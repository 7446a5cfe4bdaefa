// The file that records go to. Call with the session locked.
#ifndef WARPTALLY_PROFILE_FILE_H
#define WARPTALLY_PROFILE_FILE_H

#include <stdbool.h>
#include <stddef.h>

// The first line ends in this many blanks. A full disk still lets a record be written over them.
enum { HEADER_BLANKS = 160 };

// On failure, warns and returns false.
bool file_open(void);
// Null unless the file is open and whole.
const char *file_path(void);

// Appends whole lines, of which the last `passing` bytes stay only until the next call.
void file_append(const char *bytes, size_t length, size_t passing);
// Warns, and leaves what has been written readable. Nothing more is written after it.
void file_fail(int error);

// In a forked child, which must neither write its parent's file nor keep it locked.
void file_disown(void);

#endif
