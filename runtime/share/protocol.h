// What a job's processes and `warptally queue` say to each other, over a socket of packets. The
// queue loads the other side from its own installation, so there are no versions.
#ifndef WARPTALLY_SHARE_PROTOCOL_H
#define WARPTALLY_SHARE_PROTOCOL_H

#include <stdint.h>

// "JOB:BYTES:PATH": the job's number, what a context takes on its GPU, and the socket.
#define QUEUE_VARIABLE "WARPTALLY_QUEUE"

// It passes for the driver, which it finds under the second name in the folder that it was loaded
// from.
#define WARDEN_LIBRARY "libwarptally-queue.so"
#define REAL_DRIVER_NAME "libcuda.so.real"

// More than any GPU has, and so little that sums can't overflow.
#define MOST_SHARE_BYTES (1LL << 48)

enum share_verb {
  SHARE_HELLO,   // Comes first: the process is of the job `detail`, and holds `bytes`.
  SHARE_TAKE,    // Asks for `bytes`. The answer is one byte, which is zero for a refusal.
  SHARE_RETAKE,  // Returns `bytes` that the driver did not have, and asks for them again.
  SHARE_SETTLE,  // It holds `bytes` more, or less, and has allocated `detail` more as asked for.
  SHARE_THREADS, // A second thread has allocated, so the order may differ from run to run.
};

struct share_message {
  uint64_t verb;
  int64_t bytes;
  uint64_t detail;
};

// The queue keeps a file of these current, under the socket's path with this suffix.
#define HOLDINGS_SUFFIX ".holdings"

struct holding {
  uint64_t job;    // Zero for none.
  uint64_t leader; // Of its session.
  uint64_t gpu, budget;
  uint64_t claim, hold; // The most that it may yet hold, and what no other job can have now.
};

#endif
