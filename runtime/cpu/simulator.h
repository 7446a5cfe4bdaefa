// What the stand-in for cudart offers to the runtime, which is a library of its own. The runtime
// knows that it is on the CPU executor by finding this symbol in the process.
#ifndef WARPTALLY_CPU_SIMULATOR_H
#define WARPTALLY_CPU_SIMULATOR_H

#include "abi/abi.h"
#include "cpu/incident.h"

#define SIMULATOR_LIBRARY "libwarptally-cpu.so"
#define SIMULATOR_SYMBOL "wt_simulator"

// The exit status of a run that the executor had to stop.
enum { SIMULATOR_STOP_STATUS = 2 };

struct simulator_listener {
  // The stand-in has told the user of every kind but stray reads. Any thread may call this, even
  // while another is inside a driver function or a launch.
  void (*incident)(const struct incident *incident);
  // A launch is taking so long that the user may give up on it. Called as `incident` is.
  void (*long_launch)(void);
  // The last call before the stand-in ends the process, after the incident that is the reason. The
  // thread that makes it holds none of the stand-in's locks.
  void (*stopping)(void);
};

typedef void launch_watcher(const void *stub, const char *symbol, struct wt_dim3 grid,
                            struct wt_dim3 block);

struct simulator {
  const char *version; // WT_VERSION: the two libraries come as a pair.
  // The stand-in's version of a driver function, by its symbol; null if it has none.
  void *(*find_driver_function)(const char *symbol);
  // Runs all queued work, deferred or not, until it has finished or can only wait. Prints nothing
  // of the kernels' output and changes no error that the program sees.
  void (*run_queued)(void);
  // Stops the run unless `function`, which is one of cudart's, is the stand-in's.
  void (*require_own_cudart)(const void *function);
  // Has `notice` called, with the device locked, before an executable graph is changed or
  // destroyed.
  void (*watch_graphs)(void (*notice)(const void *executable, bool is_destroyed));
  // The same for each kernel that a thread queues, by a launch or by a graph. Call before any is.
  void (*watch_launches)(launch_watcher *notice);
  // The listener must last as long as the process.
  void (*listen)(const struct simulator_listener *listener);
};

#endif
