// When the buffers in the queue are released. Call within a visit.
#ifndef WARPTALLY_EARLY_RELEASE_H
#define WARPTALLY_EARLY_RELEASE_H

#include <stdbool.h>
#include <stdint.h>

// Whether the hint that this address stands for should queue that many bytes.
bool release_is_worthwhile(const void *hint, uint64_t bytes);

// Releases those whose work is done, and waits for nothing.
void release_idle(void);
// Waits for their work too, as long as a lower peak is worth.
void release_for_peak(void);
// The same, if an allocation of that many bytes would set a peak; or for longer, if it would fail.
// Zero bytes stand for any number. Under `warptally queue` any allocation waits, so that the job
// holds no more than its profile says, however slowly its kernels run.
void release_for(uint64_t bytes);

#endif
