// A kernel's launches of one shape: which of them are counted, and what those add up to. Unless
// noted, call with the session locked.
#ifndef WARPTALLY_LAUNCH_GROUPS_H
#define WARPTALLY_LAUNCH_GROUPS_H

#include "launch/sampling.h"
#include "launch/shape.h"

// Launches by calls are sampled apart from the replays of graphs that hold such launches.
enum origin { BY_CALL, BY_REPLAY, ORIGINS };

struct series {
  _Atomic uint64_t length; // In calls or replays.
  _Atomic uint64_t launches;
  struct schedule schedule;
  struct estimate *estimate; // Null until counts arrive, and if all launches are counted.
};

struct group {
  struct shape shape; // First, as the key that groups are found by.
  struct group *next;
  struct kernel *kernel;
  _Atomic uint64_t launches;
  _Atomic uint64_t warps;
  uint64_t written_launches; // Launches that pass leave `has_changed` alone.
  struct series series[ORIGINS];
  _Atomic uint64_t last_to_pass; // The number of a call.
  struct graph_part *part;       // Only while a graph's kernels are being sorted into parts.
  // Of the launches whose counts have arrived; warps and values are weighted.
  uint64_t counted;
  uint64_t counted_warps;
  uint64_t *values;
  // Of the untouched kernel at its first launch in this shape; zero where unknown.
  int registers;
  int active_warps;
  int max_warps;
  int local_bytes;      // Known if `registers` is.
  uint64_t given_bytes; // Of the buffers that its arguments pointed into.
  bool is_described;
  bool has_changed;
};

// The launches that would write one slot: one, or those of a group in one replay of a graph.
struct sample {
  enum origin origin;
  uint64_t launches;
  uint64_t warps;
  struct draw draw; // Its weight is zero if no twin ran.
  uint64_t moment;  // For finding the buffers that were live. Set with a slot.
};

// Adds a call or a replay, and takes back one that failed.
void group_enrol(struct group *group, struct sample sample);
void group_withdraw(struct group *group, struct sample sample);

// Lets the next calls pass that are certain not to be counted, until one is enrolled or withdrawn.
// Returns whether there are any.
bool group_allow_passing(struct group *group);
// Enrols a call if it may pass, and returns its number; or 0. It needs no lock and no draw.
uint64_t group_pass(struct group *group, uint64_t warps);
// As sampling_time_weight, for such a call. A kernel that --kernel leaves out is always timed.
uint32_t group_time_weight(const struct group *group, uint64_t number, uint64_t warps);

// Whether the call or the replay that was enrolled last is to be counted.
struct draw group_draw_call(struct group *group, uint64_t warps, void *const *arguments);
struct draw group_draw_replay(struct group *group, double density);
// Whether the density can matter to the next replay.
bool group_is_due_for_replay(const struct group *group);

void group_add_slot(struct group *group, void *slot, struct sample sample);

// Writes the group if it has changed since the last time.
void group_write(struct group *group);

#endif
