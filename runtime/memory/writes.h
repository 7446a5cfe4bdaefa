// Writes that nothing read, summed by the frame that made them. A buffer has at most one write
// under watch, its latest. Call with the session locked.
#ifndef WARPTALLY_MEMORY_WRITES_H
#define WARPTALLY_MEMORY_WRITES_H

#include "memory/lifetimes.h"

// Call before the access becomes the buffer's last use.
void writes_note_access(struct allocation *allocation, const struct moment *moment,
                        const struct access *access);
void writes_note_end(struct allocation *allocation, const struct moment *moment);

// Writes what has changed since the last time.
void writes_write(void);

#endif
