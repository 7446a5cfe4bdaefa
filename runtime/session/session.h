// The runtime's life in one process, and the lock around its state.
//
// The lock is never held across one of the program's own calls, which may block until another
// thread has made one.
#ifndef WARPTALLY_SESSION_SESSION_H
#define WARPTALLY_SESSION_SESSION_H

#include <stdbool.h>
#include <stdint.h>

// Whether there is profiling to do. The first call opens the profile, the driver and CUPTI.
bool session_start(void);
// The same, but it opens nothing.
bool session_is_profiling(void);
// False once the process has begun to exit and CUDA may be gone.
bool session_has_cuda(void);
// The runtime was loaded into a program that may never use the GPU, and then writes no profile.
void session_expect_nothing(void);
// Has the last results collected at exit, before what has registered for that so far.
void session_guard_exit(void);

void session_lock(void);
void session_unlock(void);

// Starts sampling in the thread's context, if that is new. This may wait for the context's kernels,
// and would end a capture. So call it only where the program is hardly capturing: before a launch
// that is not captured, before a capture, and after an allocation that no stream orders. Call
// without the lock.
void session_see_context(void);
// Call without the lock after each of the program's CUDA calls. It writes the profile now and then.
void session_after_call(void);
// Waits for the counts and times that are still on their way. Call without the lock.
void session_collect(void);

#endif
