// The functions of the public header.
#include "early/ledger.h"
#include "early/observer.h"
#include "early/visit.h"
#include <warptally/early_free.h>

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
