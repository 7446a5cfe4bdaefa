// The memory that counted launches write, and its way back to the host.
//
// On the launch's own stream, the collector brings a slot to pinned memory and marks its arrival;
// without one, two copies do. So reading counts takes no CUDA call, and those of a launch that has
// finished outlive a later fault or a reset. Unless noted, call with the session locked.
#ifndef WARPTALLY_LAUNCH_SLOTS_H
#define WARPTALLY_LAUNCH_SLOTS_H

#include "backend/context.h"
#include "launch/kernels.h"
#include "touches/log.h"

struct slot {
  struct slot *next;
  struct slot_pool *pool;
  CUdeviceptr device;
  char *host;
  unsigned size_class;
  bool is_clear;   // On the device, once it has arrived.
  uint32_t shards; // That arrive.
  // Of the launches that have it.
  struct group *group;
  struct sample sample;
  struct log *log; // Null without --lifetimes.
  bool is_tracked; // Set by its holder if only trackers write to it.
};

// Null if there is no memory. When all slots are in flight it waits a while, without the lock.
// With --lifetimes the slot has a log, which reports to the account.
struct slot *slot_acquire(struct context *context, struct group *group, struct sample sample,
                          struct account *account);

// These three need no lock. The first two queue the work before and after a twin's launch; if the
// copy fails, the slot never arrives. A slot that nothing was queued for is cancelled.
CUresult slot_clear(const struct slot *slot, CUstream stream);
void slot_copy_back(struct slot *slot, CUstream stream);
void slot_cancel(struct slot *slot);

// Takes a slot back, to be used again once it has arrived.
void slot_await(struct slot *slot);

// Adds the slots that have arrived to their groups.
void slots_harvest(void);
// Waits for all slots, for as long as they keep arriving, and gives up on the rest.
void slots_drain(void);
// The same for one device that is about to be reset, and what then frees its slots' host memory.
void slots_drain_device(CUdevice device);
void slots_release_lost(void);
// Gives up on all slots without waiting, and without any call to the driver.
void slots_abandon(void);

#endif
