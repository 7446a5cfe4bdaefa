// What the runtime keeps for each of the program's executable graphs.
//
// The program's graphs are never changed. The runtime has a clone, the *model*, which follows what
// the program does to its executable graph. Counted replays run a second executable graph that is
// made from the model, and whose kernel nodes are pointed at twins and slots.
#ifndef WARPTALLY_GRAPHS_EXECUTABLE_H
#define WARPTALLY_GRAPHS_EXECUTABLE_H

#include "cupti/tags.h"
#include "graphs/outline.h"
#include "hooks/sites.h"
#include "launch/slots.h"
#include "launch/twin.h"
#include <pthread.h>

struct graph_node {
  bool is_disabled;
  // Of a kernel node. The kernel is null if the plugin never saw it.
  bool is_kernel;
  struct site *site;
  struct kernel *kernel;
  struct twin *twin;
  CUfunction probed; // The twin or its tracker, for the replay under way.
  struct geometry geometry;
  unsigned reaches;        // What it may use besides its arguments; see memory/allocation.h.
  struct graph_part *part; // Null if it is not to be counted.
  CUdeviceptr slot;        // In the second graph; zero for the untouched kernel.
  bool is_outdated;        // In the second graph.
};

// The enabled nodes of one group. In a counted replay they share a slot.
struct graph_part {
  struct group *group;
  struct sample sample;
  // Of the replay under way.
  enum skip skip;
  struct slot *slot;
};

struct executable {
  CUgraphExec handle; // The program's. First, as the key that these are found by.
  // These belong to executables.c.
  pthread_mutex_t lock;
  struct executable *next;
  struct executable **link; // Null once it has been removed.
  size_t users;
  enum { UNSEEN_NOTHING, UNSEEN_CHANGE, UNSEEN_END } unseen;

  struct context *context;
  unsigned long long flags;
  enum skip problem; // Why no replay can be counted.
  bool is_private;   // The pass has proved that only hooked calls can change it.
  bool is_known;     // Whether `nodes` still says what a replay runs.

  // The program names nodes by the graph that it instantiated, or last updated from.
  struct outline first;
  struct outline latest;
  uint64_t hash;

  CUgraph model;
  struct outline outline; // The model's.
  struct graph_node *nodes;
  size_t node_count;
  bool has_hidden_nodes; // In the body of a conditional node.

  struct graph_part *parts; // Null if they have to be found again.
  size_t part_count;
  struct namesake *tags; // Room for one for each part.

  CUgraphExec second;
  CUevent last_replay; // Keeps the replays of the two in order.
  bool was_last_counted;
};

#endif
