// CUPTI's calls from inside the driver's. Call without the session's lock.
#ifndef WARPTALLY_CUPTI_CALLBACKS_H
#define WARPTALLY_CUPTI_CALLBACKS_H

#include "cupti/tags.h"
#include <cupti_callbacks.h>
#include <stddef.h>

// These are called inside the driver, perhaps by a thread that has the session's lock.
struct cupti_listener {
  void (*before_new_context)(void);
  void (*after_new_context)(CUcontext context);
  void (*before_end_of_context)(CUcontext context);
  void (*after_new_module)(const char *cubin, size_t size);
  void (*around_launch)(CUpti_CallbackId id, const CUpti_CallbackData *call); // A graph's too.
};

// For a process whose hooks do not see enough. False if the calls won't come.
bool callbacks_listen(const struct cupti_listener *listener);

// Tags the calling thread's next launches; a count of 0 ends that.
void callbacks_tag_launches(const struct namesake *namesakes, size_t count);
// While they are held, the runtime's own launches get none.
void callbacks_hold_tags(bool are_held);

// Whether cupti/pauses.h will hear of every launch from now on.
bool callbacks_watch_launches(void);

// Has `notice` called before any code changes or destroys an executable graph. False if it won't
// be.
bool callbacks_watch_graphs(void (*notice)(const void *executable, bool is_destroyed));
// After either has succeeded. Another tool can end the callbacks without a word, by cuptiFinalize.
bool callbacks_still_come(void);

// Has `hold` called before any code gives the GPU work, unless another tool has subscribed. It may
// be called after the watch has ended too.
void callbacks_watch_work(void (*hold)(void));
void callbacks_unwatch_work(void);

// Whether CUPTI has called the runtime on this thread.
bool callbacks_is_within(void);
// Subscribes to the same again, after CUPTI has shut itself down. Not from within a callback.
void callbacks_resume(void);

#endif
