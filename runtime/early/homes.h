// The contexts that hold buffers, and giving memory back there. Call within a visit.
#ifndef WARPTALLY_EARLY_HOMES_H
#define WARPTALLY_EARLY_HOMES_H

#include "backend/driver.h"

// One life of a context: a reset keeps the handle, and changes the id.
struct home {
  CUcontext context;
  uint64_t id;
};

struct home home_current(void);
// Zero unless cudaMalloc gave that very address, in the thread's context.
size_t plain_size_at(uint64_t address);

// Makes it the thread's context. Returns false if it is gone; else pass `outer` to home_leave.
bool home_enter(struct home home, CUcontext *outer);
void home_leave(struct home home, CUcontext outer);

// These work in the thread's context.

// Frees memory that no work uses any more, and waits for no other work.
bool home_free_idle(uint64_t address);
// A small allocation for cudaFree to be given in place of a released buffer, so that it waits and
// fails just as it would have. Null if there is no memory for one.
void *home_stand_in(void);

#endif
