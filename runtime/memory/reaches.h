// The latest work of each reach, and what follows for a buffer that it was not given. Unless noted,
// call with the session locked.
#ifndef WARPTALLY_MEMORY_REACHES_H
#define WARPTALLY_MEMORY_REACHES_H

#include "memory/allocation.h"

// It needs no lock.
void reaches_note_work(const struct moment *moment, unsigned reaches);
bool reaches_have_come(enum reach reach);

void reaches_expose(struct lifetime *life, uint64_t step, unsigned reaches);
// Whether any allocation has ever been exposed to one of these.
bool reaches_have_exposed(unsigned reaches);

// The latest work after that step which is presumed to have used it. Its step is zero if none is.
struct moment reaches_presume(const struct lifetime *life, uint64_t step);

// The reaches of work since that step which may have used any buffer unnoticed.
unsigned reaches_doubts(uint64_t step);
void record_doubts(unsigned doubts);

#endif
