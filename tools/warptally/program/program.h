// The report's model of the whole program. Rows cover the whole run; what comes from events covers
// only the time for which those were kept.
#ifndef WARPTALLY_PROGRAM_PROGRAM_H
#define WARPTALLY_PROGRAM_PROGRAM_H

#include "profile/timeline.h"
#include "program/spread.h"

enum { KEPT_GAPS = 10 };

// One topic, summed over all processes.
struct row {
  const struct topic *topic; // The first of them.
  const char *title;         // Its name as people read it.
  struct total total;
  // Calls. The parts of their time add up to the total.
  uint64_t own_ns;
  uint64_t waiting_ns;
  uint64_t startup_ns;
  uint64_t overhead_ns;
  uint64_t unsplit_ns;
  bool is_sample; // Later ones were not recorded.
  // Ranges: those of which all the work that was issued inside is known, and its time.
  uint64_t gpu_count;
  uint64_t gpu_ns;
  bool gpu_has_probes;
};

typedef LIST(struct row *) row_list;

// From a device's first work to its last. The other four add up to the span.
struct device_time {
  uint64_t span_ns;
  uint64_t busy_ns;
  uint64_t untimed_ns;  // Untimed work may have run.
  uint64_t overhead_ns; // The runtime's work ran, or it held up the host.
  uint64_t idle_ns;
  uint64_t overlap_ns; // Of the busy time.
};

struct stream {
  struct process process;
  uint32_t device;
  uint32_t id;
  uint64_t kernels;
  uint64_t transfers; // Copies and memsets.
  uint64_t untimed;
  uint64_t busy_ns;
};

// What one stream waited for events of another.
struct stream_wait {
  struct process process;
  uint32_t stream;
  uint32_t for_stream;
  uint64_t count;
  uint64_t untimed; // Those of which it is not known how long they held up the stream.
  uint64_t time_ns;
};

struct gap {
  struct process process;
  uint32_t device;
  uint64_t start;
  uint64_t end;
  uint64_t idle_ns;   // Without the runtime's overhead.
  const char *before; // The work that ended it.
  const char *call;   // That took most of it; null if no one call did.
  const char *range;  // The innermost that spans most of it, or null.
};

struct process_events {
  struct process process;
  uint64_t origin_ns;
  uint64_t until_ns;
  event_list events;       // In the order of their calls.
  const struct held *held; // Its device memory over time, or null; see profile/lifetimes.h.
};

struct program {
  size_t processes; // That have a timeline.
  size_t capped;    // Of those.
  uint64_t least_until_ns;
  bool is_whole;           // All ran with --trace.
  bool has_stream_waits;   // All recorded them.
  bool has_unified_memory; // Likewise.
  bool has_probes;         // Some of the work was twins'.
  row_list rows[TOPIC_KINDS];
  struct map rows_by_topic;

  struct spread launch_calls;  // The time of a call that launches, without its waiting.
  struct spread launch_delays; // From its return to its work's start.
  uint64_t deepest_queue;      // The most timed work that was unfinished at a recorded launch.
  struct device_time time;     // Summed over devices and processes.
  size_t devices;
  LIST(struct stream *) streams;
  LIST(struct stream_wait *) stream_waits;
  LIST(struct gap) gaps;              // The longest first.
  LIST(struct process_events) traces; // If the options ask for them.
};

#endif
