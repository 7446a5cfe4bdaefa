#include "early/homes.h"

#include "early/company.h"
#include <stdlib.h>

// What the runtime keeps in a context.
struct outfit {
  struct outfit *next;
  uint64_t context_id;
  CUstream stream;
  // Keeps the block that stand-ins come from, which takes twenty times as long to map as one takes
  // to allocate.
  CUdeviceptr anchor;
};

static struct outfit *outfits;

struct home home_current(void) {
  CUcontext context = driver_current_context();
  return (struct home){context, driver_context_id(context)};
}

size_t plain_size_at(uint64_t address) {
  CUdeviceptr start = 0;
  size_t bytes = 0;
  unsigned type = 0;
  unsigned is_managed = 0;
  CUmemoryPool pool = NULL;
  CUcontext context = NULL;
  bool is_known =
      !driver.cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address) &&
      !driver.cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address) &&
      !driver.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) &&
      !driver.cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address) &&
      !driver.cuPointerGetAttribute((void *)&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, address) &&
      !driver.cuPointerGetAttribute((void *)&context, CU_POINTER_ATTRIBUTE_CONTEXT, address);
  return is_known && start == address && type == CU_MEMORYTYPE_DEVICE && !is_managed && !pool &&
                 context == driver_current_context()
             ? bytes
             : 0;
}

bool home_enter(struct home home, CUcontext *outer) {
  *outer = driver_current_context();
  return home.id && driver_context_id(home.context) == home.id &&
         (*outer == home.context || !driver.cuCtxSetCurrent(home.context));
}

void home_leave(struct home home, CUcontext outer) {
  if (outer != home.context)
    driver.cuCtxSetCurrent(outer);
}

static struct outfit *current_outfit(void) {
  uint64_t id = home_current().id;
  for (struct outfit *known = outfits; known; known = known->next)
    if (known->context_id == id)
      return known;
  struct outfit *added = malloc(sizeof *added);
  if (added) {
    *added = (struct outfit){.next = outfits, .context_id = id};
    outfits = added;
  }
  return added;
}

// cuMemFree would wait for every kernel, and one of them may be waiting for this thread. But the
// first cuMemFreeAsync takes 6 ms, which a short and simple program would notice.
bool home_free_idle(uint64_t address) {
  if (process_is_simple() && !driver_stream_state(CU_STREAM_LEGACY))
    return !driver.cuMemFree(address);
  struct outfit *outfit = current_outfit();
  if (!outfit ||
      (!outfit->stream && driver.cuStreamCreate(&outfit->stream, CU_STREAM_NON_BLOCKING)) ||
      driver.cuMemFreeAsync(address, outfit->stream))
    return false;
  driver.cuStreamSynchronize(outfit->stream); // Only now does the memory come back.
  return true;
}

void *home_stand_in(void) {
  struct outfit *outfit = current_outfit();
  if (outfit && !outfit->anchor && driver.cuMemAlloc(&outfit->anchor, 1))
    outfit->anchor = 0;
  CUdeviceptr address = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's pointers are integers.
  return driver.cuMemAlloc(&address, 1) ? NULL : (void *)address;
}
