#include "launch/slots.h"

#include "backend/simulation.h"
#include "launch/collector.h"
#include "memory/touches.h"
#include "session/session.h"
#include "session/settings.h"
#include "support/clock.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

// How long to wait with nothing arriving. There is a limit because a kernel may be waiting for
// something that the program has yet to do, or may never end.
#define ACQUIRE_PATIENCE_NS 2000000000ULL
#define DRAIN_PATIENCE_NS 10000000000ULL
#define GROWTH_PATIENCE_NS 5000000ULL

enum {
  CHUNK_BYTES = 2 << 20, // The driver's page size, so that no chunk adjoins the program's buffers.
  FIRST_CHUNK_BYTES = 512 << 10, // Pinning a whole chunk takes as long as 200 launches.
  MODEST_POOL_BYTES = 8 << 20,
  POOL_BYTES = 24 << 20,
  SIZES_PER_DOUBLING = 4,
  SIZE_CLASSES = 48 * SIZES_PER_DOUBLING,
  POLL_NS = 50000,
};

struct chunk {
  struct chunk *next;
  char *host;
  size_t bytes;
};

struct slot_pool {
  struct slot_pool *next;
  struct context *context;
  struct slot *free[SIZE_CLASSES];
  struct slot *in_flight; // Oldest first.
  struct slot **in_flight_end;
  size_t slots_out; // In flight, or with a launch that is being queued.
  bool has_size[SIZE_CLASSES];
  struct chunk *chunks; // Newest first.
  // Of the newest chunk.
  CUdeviceptr device;
  size_t room;
  size_t total_bytes;
  bool is_stalled; // A wait ran out, and nothing has arrived since.
};

static struct slot_pool *pools;

// Shards often fill a power of two, so with those sizes alone nearly half of a slot would be idle.
static size_t bytes_of_class(unsigned size_class) {
  size_t steps = SIZES_PER_DOUBLING + size_class % SIZES_PER_DOUBLING;
  return steps * WT_SLOT_ALIGN << size_class / SIZES_PER_DOUBLING;
}

static unsigned class_for(size_t bytes) {
  unsigned size_class = 0;
  while (size_class < SIZE_CLASSES - 1 && bytes_of_class(size_class) < bytes)
    size_class++;
  return size_class;
}

static const struct table *table_of(const struct slot *slot) {
  return &slot->group->kernel->table;
}

static size_t payload_bytes(const struct slot *slot) {
  return table_slot_bytes(table_of(slot));
}

// The word after the payload. It is zero on the device, and on the host once all has arrived.
static _Atomic uint64_t *arrival_mark(const struct slot *slot) {
  return (_Atomic uint64_t *)(slot->host + payload_bytes(slot));
}

static char *log_on_host(const struct slot *slot) {
  return slot->host + log_offset(table_of(slot));
}

static CUdeviceptr log_on_device(const struct slot *slot) {
  return slot->device + log_offset(table_of(slot));
}

static size_t device_bytes(const struct chunk *chunk) {
  return (chunk->bytes + CHUNK_BYTES - 1) / CHUNK_BYTES * CHUNK_BYTES;
}

// The host side is mapped here and only registered, because a reset unmaps what the driver
// allocates.
static bool map_chunk(const struct context *context, struct chunk *chunk, CUdeviceptr *device) {
  chunk->host =
      mmap(NULL, chunk->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk->host == MAP_FAILED)
    return false;
  if (!driver.cuMemAlloc(device, device_bytes(chunk))) {
    if (!driver.cuMemHostRegister(chunk->host, chunk->bytes,
                                  context->collector ? CU_MEMHOSTREGISTER_DEVICEMAP : 0))
      return true;
    driver.cuMemFree(*device);
  }
  munmap(chunk->host, chunk->bytes);
  return false;
}

static bool add_chunk(struct slot_pool *pool, size_t bytes) {
  struct chunk *chunk = malloc(sizeof *chunk);
  CUdeviceptr device = 0;
  if (chunk)
    *chunk = (struct chunk){.next = pool->chunks, .bytes = bytes};
  if (!chunk || !map_chunk(pool->context, chunk, &device)) {
    free(chunk);
    return false;
  }
  pool->chunks = chunk;
  pool->device = device;
  pool->room = bytes;
  pool->total_bytes += device_bytes(chunk);
  return true;
}

static struct slot *take_free(struct slot_pool *pool, unsigned size_class) {
  struct slot *slot = pool->free[size_class];
  if (slot)
    pool->free[size_class] = slot->next;
  return slot;
}

static struct slot *carve(struct slot_pool *pool, unsigned size_class) {
  size_t bytes = bytes_of_class(size_class);
  size_t usual_bytes = pool->total_bytes ? CHUNK_BYTES : FIRST_CHUNK_BYTES;
  size_t chunk_bytes = bytes > usual_bytes ? bytes : usual_bytes;
  // The first slot of a size may pass the limit, since smaller ones may have used up the pool.
  bool may_grow = pool->total_bytes + chunk_bytes <= POOL_BYTES || !pool->has_size[size_class];
  if (pool->room < bytes && (!may_grow || !add_chunk(pool, chunk_bytes)))
    return NULL;
  pool->has_size[size_class] = true;
  struct slot *slot = calloc(1, sizeof *slot);
  if (!slot)
    return NULL;
  pool->room -= bytes;
  *slot = (struct slot){.pool = pool,
                        .device = pool->device + pool->room,
                        .host = pool->chunks->host + pool->room,
                        .size_class = size_class};
  return slot;
}

// Any free slot that is large enough, for when the pool can't grow.
static struct slot *take_larger(struct slot_pool *pool, unsigned size_class) {
  struct slot *slot = NULL;
  for (; !slot && size_class < SIZE_CLASSES; size_class++)
    slot = take_free(pool, size_class);
  return slot;
}

// Slots mostly arrive in order, so a quick harvest stops at the first that has not.
static bool harvest(struct slot_pool *pool, bool thorough) {
  bool found = false;
  struct slot **link = &pool->in_flight;
  while (*link) {
    struct slot *slot = *link;
    if (atomic_load(arrival_mark(slot))) {
      if (!thorough)
        return found;
      link = &slot->next;
      continue;
    }
    *link = slot->next;
    pool->slots_out--;
    if (slot->sample.draw.weight) {
      table_fold_shards(table_of(slot), slot->host, slot->shards);
      group_add_slot(slot->group, slot->host, slot->sample);
    }
    if (slot->log)
      log_close(slot->log, log_on_host(slot), slot->is_tracked && slot->sample.draw.weight);
    slot->next = pool->free[slot->size_class];
    pool->free[slot->size_class] = slot;
    pool->is_stalled = false;
    found = true;
  }
  pool->in_flight_end = link;
  return found;
}

// Returns whether it is worth looking again: a slot has arrived, or another thread took the last.
static bool wait_for_arrival(struct slot_pool *pool, uint64_t patience_ns) {
  uint64_t deadline = monotonic_ns() + patience_ns;
  // The CPU executor may have put the work off, and however long it takes, that is no stall.
  for (bool must_run = simulator; !harvest(pool, true); must_run = false) {
    if (!pool->in_flight || (!must_run && monotonic_ns() >= deadline) ||
        !context_is_alive(pool->context))
      return harvest(pool, true);
    const struct slot *oldest = pool->in_flight;
    session_unlock();
    if (simulator)
      simulator->run_queued();
    if (!must_run)
      nap(POLL_NS);
    session_lock();
    if (pool->in_flight != oldest)
      break;
  }
  return true;
}

static struct slot_pool *pool_of(struct context *context) {
  if (context->slots)
    return context->slots;
  collector_load(context);
  struct slot_pool *pool = calloc(1, sizeof *pool);
  if (pool) {
    *pool =
        (struct slot_pool){.next = pools, .context = context, .in_flight_end = &pool->in_flight};
    context->slots = pools = pool;
  }
  return pool;
}

// A long queue of short kernels gains nothing from more slots, so past a modest size the pool grows
// only if none comes back soon.
static struct slot *take_soon(struct slot_pool *pool, unsigned size_class) {
  if (pool->total_bytes < MODEST_POOL_BYTES || pool->room >= bytes_of_class(size_class) ||
      pool->is_stalled)
    return NULL;
  uint64_t deadline = monotonic_ns() + GROWTH_PATIENCE_NS;
  struct slot *slot = take_larger(pool, size_class);
  while (!slot && monotonic_ns() < deadline && wait_for_arrival(pool, GROWTH_PATIENCE_NS))
    slot = take_larger(pool, size_class);
  return slot;
}

static struct slot *take(struct slot_pool *pool, unsigned size_class) {
  harvest(pool, false);
  struct slot *slot = take_free(pool, size_class);
  if (!slot)
    slot = take_soon(pool, size_class);
  if (!slot)
    slot = carve(pool, size_class);
  if (!slot)
    slot = take_larger(pool, size_class);
  while (!slot && wait_for_arrival(pool, pool->is_stalled ? 0 : ACQUIRE_PATIENCE_NS))
    slot = take_larger(pool, size_class);
  pool->is_stalled = !slot;
  return slot;
}

struct slot *slot_acquire(struct context *context, struct group *group, struct sample sample,
                          struct account *account) {
  struct slot_pool *pool = pool_of(context);
  struct log *log = pool ? log_create(account) : NULL;
  if (!pool || (settings.lifetimes && !log))
    return NULL;
  sample.moment = touches_moment();
  const struct table *table = &group->kernel->table;
  struct slot *slot = take(pool, class_for(log ? log_offset(table) + log_bytes(log)
                                               : table_slot_bytes(table) + sizeof(uint64_t)));
  if (!slot) {
    if (log)
      log_close(log, NULL, false);
    return NULL;
  }
  pool->slots_out++;
  slot->group = group;
  slot->sample = sample;
  slot->log = log;
  slot->is_tracked = false;
  atomic_store(arrival_mark(slot), UINT64_MAX);
  if (log)
    log_fill(log, log_on_host(slot));
  return slot;
}

// The collector keeps a slot clear for any kernel, if all of it was at first and it had no log.
CUresult slot_clear(const struct slot *slot, CUstream stream) {
  size_t bytes = slot->pool->context->collector && !slot->log
                     ? bytes_of_class(slot->size_class)
                     : payload_bytes(slot) + sizeof(uint64_t);
  CUresult error =
      slot->is_clear ? CUDA_SUCCESS : driver.cuMemsetD8Async(slot->device, 0, bytes, stream);
  if (error || !slot->log)
    return error;
  return driver.cuMemcpyHtoDAsync(log_on_device(slot), log_on_host(slot), log_bytes(slot->log),
                                  stream);
}

void slot_copy_back(struct slot *slot, CUstream stream) {
  if (slot->log && driver.cuMemcpyDtoHAsync(log_on_host(slot), log_on_device(slot),
                                            log_bytes(slot->log), stream))
    slot->is_tracked = false;
  slot->shards =
      collector_launch(slot->pool->context, table_of(slot), slot->device, slot->host, stream);
  slot->is_clear = slot->shards && !slot->log;
  if (slot->shards)
    return;
  slot->shards = table_of(slot)->header.shards;
  size_t bytes = payload_bytes(slot);
  if (!driver.cuMemcpyDtoHAsync(slot->host, slot->device, bytes, stream))
    driver.cuMemcpyDtoHAsync(slot->host + bytes, slot->device + bytes, sizeof(uint64_t), stream);
}

void slot_cancel(struct slot *slot) {
  slot->sample.draw.weight = 0;
  atomic_store(arrival_mark(slot), 0);
}

void slot_await(struct slot *slot) {
  slot->next = NULL;
  *slot->pool->in_flight_end = slot;
  slot->pool->in_flight_end = &slot->next;
}

void slots_harvest(void) {
  for (struct slot_pool *pool = pools; pool; pool = pool->next)
    harvest(pool, true);
}

// The device may still write to these, so their memory is never used again.
static void give_up(struct slot_pool *pool) {
  while (pool->in_flight) {
    struct slot *lost = pool->in_flight;
    pool->in_flight = lost->next;
    pool->slots_out--;
    if (lost->sample.draw.weight)
      kernel_skip(lost->group->kernel, SKIP_UNFINISHED, lost->sample.launches);
    if (lost->log)
      log_close(lost->log, NULL, false);
    free(lost);
  }
  pool->in_flight_end = &pool->in_flight;
}

static void drain(struct slot_pool *pool) {
  while (pool->in_flight && wait_for_arrival(pool, DRAIN_PATIENCE_NS)) {
  }
  give_up(pool);
}

void slots_drain(void) {
  for (struct slot_pool *pool = pools; pool; pool = pool->next)
    drain(pool);
}

void slots_drain_device(CUdevice device) {
  for (struct slot_pool *pool = pools; pool; pool = pool->next)
    if (pool->context->device == device)
      drain(pool);
}

// The pool itself stays, because another thread may be waiting in it.
static void release(struct slot_pool *pool) {
  for (unsigned size_class = 0; size_class < SIZE_CLASSES; size_class++)
    while (pool->free[size_class])
      free(take_free(pool, size_class));
  while (pool->chunks) {
    struct chunk *chunk = pool->chunks;
    pool->chunks = chunk->next;
    munmap(chunk->host, chunk->bytes);
    free(chunk);
  }
  pool->room = 0;
}

void slots_release_lost(void) {
  for (struct slot_pool *pool = pools; pool; pool = pool->next)
    if (pool->chunks && !pool->slots_out && !context_exists(pool->context))
      release(pool);
}

void slots_abandon(void) {
  for (struct slot_pool *pool = pools; pool; pool = pool->next) {
    harvest(pool, true);
    give_up(pool);
  }
}
