// The part of memory/touches.h that tells which buffers there are. The journal has the rest.
#include "memory/freed.h"
#include "memory/index.h"
#include "memory/origins.h"
#include <stdlib.h>

struct snapshot {
  struct buffer *buffers; // Null while they are only counted.
  size_t count;
};

static struct buffer buffer_of(const struct allocation *allocation) {
  return (struct buffer){allocation->id, allocation->address, span_of(allocation),
                         origin_frame(allocation->origin)->site};
}

static void add_buffer(const struct allocation *allocation, void *context) {
  struct snapshot *snapshot = context;
  if (allocation->allocator == ALLOCATOR_ARRAY)
    return;
  if (snapshot->buffers)
    snapshot->buffers[snapshot->count] = buffer_of(allocation);
  snapshot->count++;
}

uint64_t touches_generation(void) {
  return index_generation();
}

struct buffer *touches_snapshot(size_t *count) {
  struct snapshot snapshot = {0};
  index_walk(add_buffer, &snapshot);
  snapshot = (struct snapshot){calloc(snapshot.count + 1, sizeof *snapshot.buffers), 0};
  if (snapshot.buffers)
    index_walk(add_buffer, &snapshot);
  *count = snapshot.count;
  return snapshot.buffers;
}

uint64_t touches_moment(void) {
  return moment_now(NULL).step;
}

bool touches_buffer_at(uint64_t address, uint64_t moment, struct buffer *found) {
  const struct allocation *allocation = index_find(address, 1);
  if (!allocation || allocation->allocator == ALLOCATOR_ARRAY || allocation->step > moment)
    return freed_buffer_at(address, moment, found);
  *found = buffer_of(allocation);
  return true;
}

bool touches_last_buffer_at(uint64_t address, uint64_t moment, struct buffer *found) {
  return touches_buffer_at(address, moment, found) || freed_buffer_before(address, moment, found);
}
