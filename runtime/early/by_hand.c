// The functions of the public header.
#include "early/ledger.h"
#include "early/observer.h"
#include "early/visit.h"
#include <warptally/early_free.h>

// Zero unless cudaMalloc gave that very address, in the thread's context.
static size_t plain_size_at(CUdeviceptr address) {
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

size_t wt_early_free(void **pointer) {
  struct visit visit;
  if (!pointer || !*pointer || !visit_begin(&visit))
    return 0;
  CUdeviceptr address = (uintptr_t)*pointer;
  size_t bytes = early_mode() == EARLY_OFF ? 0 : plain_size_at(address);
  void *token = bytes > 1 ? home_stand_in() : NULL; // A token itself has one byte.
  if (token) {
    ledger_free(address, NULL, NULL, NULL);
    observe_hint(address);
    observe_no_free(observe_release(address));
    *pointer = token;
    // This waits for the device, whose work may be waiting for another thread's hook.
    visit_pause();
    driver.cuMemFree(address);
    visit_resume();
    visit_count_release(bytes);
  }
  visit_end(&visit);
  return token ? bytes : 0;
}

void wt_on_release(void (*callback)(size_t bytes, void *context), void *context) {
  set_release_callback(callback, context);
}
