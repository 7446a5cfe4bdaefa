#include "cpu/simulator.h"

#include "cpu/api/driver.h"
#include "cpu/api/entry.h"
#include "cpu/device/graph.h"
#include "cpu/device/incidents.h"
#include <dlfcn.h>
#include <link.h>

static void run_queued(void) {
  if (device.is_forked || device_is_locked_here())
    return;
  device_lock();
  queue_run_all();
  device_unlock();
  stop_if_stopping();
}

// A program that is not position-independent has an address of its own for a function that it
// imports.
static bool is_ours_or_imported(const void *function) {
  Dl_info own;
  Dl_info its;
  const ElfW(Sym) *symbol = NULL;
  return dladdr(&device, &own) && dladdr1(function, &its, (void **)&symbol, RTLD_DL_SYMENT) &&
         (its.dli_fbase == own.dli_fbase || (symbol && symbol->st_shndx == SHN_UNDEF));
}

static void require_own_cudart(const void *function) {
  if (!is_ours_or_imported(function))
    stop_because("this program has a static cudart, which the CPU executor can't stand in for; "
                 "link it again with `warptally cc --cudart=shared`");
}

static void watch_graphs(void (*notice)(const void *executable, bool is_destroyed)) {
  device_lock();
  executables_watch(notice);
  device_unlock();
}

EXPORTED const struct simulator wt_simulator = {.version = WT_VERSION,
                                                .find_driver_function = find_driver_function,
                                                .run_queued = run_queued,
                                                .require_own_cudart = require_own_cudart,
                                                .watch_graphs = watch_graphs,
                                                .watch_launches = queue_watch_launches,
                                                .listen = incidents_listen};
