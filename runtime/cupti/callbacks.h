// CUPTI's calls from inside the driver's. A process has only one subscriber to them, so the runtime
// becomes that no sooner than it has to. Call without the session's lock.
#ifndef WARPTALLY_CUPTI_CALLBACKS_H
#define WARPTALLY_CUPTI_CALLBACKS_H

#include "cupti/tags.h"
#include <stddef.h>

// Tags the calling thread's next launches; a count of 0 ends that.
void callbacks_tag_launches(const struct namesake *namesakes, size_t count);

// Has `notice` called before any code changes or destroys an executable graph. False if it won't
// be.
bool callbacks_watch_graphs(void (*notice)(const void *executable, bool is_destroyed));
// After that has succeeded. Another tool can end the callbacks without a word, by cuptiFinalize.
bool callbacks_still_come(void);

#endif
