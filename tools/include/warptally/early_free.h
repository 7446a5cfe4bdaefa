/* Early frees by hand, and word of every release. `warptally cc` finds this header;
 * docs/early-free.md says how to link. */
#ifndef WARPTALLY_EARLY_FREE_H
#define WARPTALLY_EARLY_FREE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Says that no work from now on uses the buffer from cudaMalloc that *pointer points to. Waits for
 * the device as cudaFree does, releases the buffer, and leaves in *pointer a token for the
 * program's own cudaFree, which then waits and succeeds as before. Other copies of the pointer are
 * void.
 *
 * Returns the bytes released. With zero nothing has changed, as for null, an interior pointer, or
 * managed, pinned or pool memory. It never sets CUDA's last error. */
size_t wt_early_free(void **pointer);

/* Has `callback` told of the bytes that were just released early, by hand or by proof; several
 * buffers may come as one sum. It runs on the thread that released them, around a call of the
 * program's to CUDA or after a last use, and must not call CUDA. There is one callback; null
 * removes it. */
void wt_on_release(void (*callback)(size_t bytes, void *context), void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
