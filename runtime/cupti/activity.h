// CUPTI's records of every kernel that ran, whoever built or launched it.
#ifndef WARPTALLY_CUPTI_ACTIVITY_H
#define WARPTALLY_CUPTI_ACTIVITY_H

#include <stdbool.h>
#include <stdint.h>

// Call with the session locked. Without CUPTI it warns, and the other functions do nothing.
void activity_start(void);

// Delivers the finished records to times.h; with `force`, the unfinished ones too.
void activity_flush(bool force);

// CUPTI names a kernel only by its symbol. This marks the calling thread's next launches as those
// of one kernel among its namesakes; 0 ends that.
void activity_tag_launches(uint32_t kernel);

#endif
