// Preloaded by `against-ncu --first`: the runtime gets to see only the first <<<...>>> launch of
// each kernel, as Nsight Compute does.
#include "abi/abi.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <stddef.h>

static int compare_addresses(const void *left, const void *right) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static bool is_first_launch(const void *stub) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void *launched;
  pthread_mutex_lock(&lock);
  bool is_first = !tfind(stub, &launched, compare_addresses);
  tsearch(stub, &launched, compare_addresses);
  pthread_mutex_unlock(&lock);
  return is_first;
}

int wt_launch_kernel(const void *stub, struct wt_dim3 grid, struct wt_dim3 block, void **arguments,
                     uint64_t shared_bytes, void *stream, wt_launch_function *launch_untouched,
                     struct wt_call_site *site, int per_thread_stream) {
  if (!is_first_launch(stub))
    return launch_untouched(stub, grid, block, arguments, shared_bytes, stream);
  __typeof__(&wt_launch_kernel) runtime = NULL;
  *(void **)&runtime = dlsym(RTLD_NEXT, "wt_launch_kernel");
  return runtime(stub, grid, block, arguments, shared_bytes, stream, launch_untouched, site,
                 per_thread_stream);
}
