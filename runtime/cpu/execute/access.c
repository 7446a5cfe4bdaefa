#include "cpu/execute/access.h"

#include "cpu/execute/lanes.h"
#include <inttypes.h>
#include <stdio.h>

// Addresses that may be accessed, and where lane 0 finds the first.
struct extent {
  uint64_t begin;
  uint64_t bytes;
  char *memory;
  uint64_t lane_stride;
  bool is_read_only;
};

const struct region *region_at(struct worker *worker, uint64_t address) {
  for (struct region *known = worker->regions; known < worker->regions + KNOWN_REGIONS; known++)
    if (address - known->address < known->size)
      return known;
  struct region found;
  if (!memory_find(address, &found) || found.is_freed)
    return NULL;
  struct region *known = &worker->regions[worker->next_region++ % KNOWN_REGIONS];
  *known = found;
  return known;
}

void forget_freed_regions(struct worker *worker) {
  uint64_t generation = memory_generation();
  if (generation != worker->generation)
    memset(worker->regions, 0, sizeof worker->regions);
  worker->generation = generation;
}

ALWAYS_INLINE struct extent global_extent(struct worker *worker, const struct op *op,
                                          uint64_t address) {
  uint8_t *hint = &worker->hints[hint_for(op)];
  const struct region *region = &worker->regions[*hint];
  if (address - region->address >= region->size) {
    region = region_at(worker, address);
    if (!region)
      return (struct extent){0};
    *hint = (uint8_t)(region - worker->regions);
  }
  return (struct extent){region->address, region->size, memory_pointer(region->address), 0,
                         region->kind == REGION_CONSTANT};
}

// The extent that the address is in or, other than for global memory, has strayed from.
ALWAYS_INLINE struct extent extent_for(struct warp *warp, const struct op *op, enum space space,
                                       uint64_t address) {
  const struct grid *grid = warp->worker->grid;
  uint64_t window = 0;
  if (space == SPACE_GENERIC) {
    space = space_of(address);
    window = window_of(space);
  }
  switch (space) {
  case SPACE_SHARED:
    return (struct extent){window + grid->shared_begin, grid->shared_end - grid->shared_begin,
                           warp->block->shared + grid->shared_begin, 0, false};
  case SPACE_LOCAL:
    return (struct extent){window, warp->frame->local_end, warp->local, warp->local_stride, false};
  case SPACE_PARAM:
    return (struct extent){window, grid->program->facts.parameter_bytes, grid->parameters, 0, true};
  default:
    return global_extent(warp->worker, op, address);
  }
}

const char *readable(struct warp *warp, uint32_t lane, uint64_t address, uint64_t *bytes) {
  struct extent extent = extent_for(warp, NULL, SPACE_GENERIC, address);
  uint64_t offset = address - extent.begin;
  *bytes = extent.bytes - offset;
  return offset < extent.bytes ? extent.memory + offset + lane * extent.lane_stride : NULL;
}

static const char *region_name(enum region_kind kind) {
  if (kind == REGION_VARIABLE || kind == REGION_CONSTANT)
    return "a variable";
  return kind == REGION_PINNED || kind == REGION_REGISTERED ? "a host buffer" : "an allocation";
}

static void describe_offset(char *text, size_t room, uint64_t address, uint64_t begin,
                            uint64_t bytes, const char *name) {
  snprintf(text, room, " at offset %" PRId64 " of %s of %" PRIu64 " bytes",
           (int64_t)(address - begin), name, bytes);
}

// As "read of 4 bytes at offset 400 of an allocation of 400 bytes". Returns where that begins,
// or zero.
static uint64_t describe_stray(char text[INCIDENT_TEXT_BYTES], struct warp *warp,
                               struct access access, enum purpose purpose, uint64_t address) {
  static const char *const verbs[] = {"read", "write", "atomic"};
  static const char *const spaces[] = {[SPACE_SHARED] = "the block's shared memory",
                                       [SPACE_LOCAL] = "the thread's stack",
                                       [SPACE_PARAM] = "the kernel's parameters"};
  // Further than this from any allocation, an address is not just a wrong index into that one.
  const uint64_t near = 1 << 20;
  int length = snprintf(text, INCIDENT_TEXT_BYTES, "%s of %u byte%s", verbs[purpose], access.bytes,
                        access.bytes == 1 ? "" : "s");
  size_t room = INCIDENT_TEXT_BYTES - (size_t)length;
  text += length;
  enum space space = access.space ? access.space : space_of(address);
  struct region region;
  if (space >= SPACE_SHARED && space <= SPACE_PARAM) {
    struct extent extent = extent_for(warp, NULL, access.space, address);
    describe_offset(text, room, address, extent.begin, extent.bytes, spaces[space]);
  } else if (memory_find(address, &region) && region.is_freed) {
    describe_offset(text, room, address, region.address, region.size, "a freed allocation");
    return region.address;
  } else if (memory_nearest(address, &region) &&
             address - (region.address - near) < region.size + 2 * near) {
    describe_offset(text, room, address, region.address, region.size, region_name(region.kind));
    return region.address;
  } else {
    snprintf(text, room, " at 0x%" PRIx64 ", which is %s", address,
             address < near ? "a null pointer or close to one"
                            : "in no allocation that the device can reach");
  }
  return 0;
}

enum verdict { ALLOWED, STRAY, FREED, MISALIGNED, READ_ONLY };

static enum verdict judge(struct warp *warp, const struct op *op, struct access access,
                          enum purpose purpose, uint64_t address, uint32_t lane, char **pointer) {
  struct extent extent = extent_for(warp, op, access.space, address);
  uint64_t offset = address - extent.begin;
  struct region region;
  if (offset >= extent.bytes)
    return !extent.memory && memory_find(address, &region) && region.is_freed ? FREED : STRAY;
  if (address & (access.bytes - 1U))
    return MISALIGNED;
  // Compilers make an atomic on a byte out of one on its word, which may reach past the last byte.
  if (extent.bytes - offset < access.used_bytes && (purpose != FOR_UPDATING || access.bytes > 4))
    return STRAY;
  *pointer = extent.memory + offset + lane * extent.lane_stride;
  return purpose != FOR_READING && extent.is_read_only ? READ_ONLY : ALLOWED;
}

// Zeros, after those of its bytes that are in bounds.
static char *stray_value(struct warp *warp, const struct op *op, enum space space, uint64_t address,
                         uint32_t lane) {
  struct extent extent = extent_for(warp, op, space, address);
  uint64_t offset = address - extent.begin;
  char *value = memset(warp->worker->stray_values[lane], 0, WIDEST_ACCESS);
  if (offset < extent.bytes)
    memcpy(value, extent.memory + offset + lane * extent.lane_stride,
           extent.bytes - offset < WIDEST_ACCESS ? extent.bytes - offset : WIDEST_ACCESS);
  return value;
}

static bool locate_each(struct warp *warp, const struct op *op, struct access access,
                        enum purpose purpose, const uint64_t addresses[LANES], uint32_t lanes,
                        char *pointers[LANES]) {
  uint32_t strays = 0;
  // Another block may have freed a region that is known here, and got its address again for more.
  forget_freed_regions(warp->worker);
  EACH_LANE(lane, lanes) {
    uint64_t address = addresses[lane] + (uint64_t)access.offset;
    enum verdict verdict = judge(warp, op, access, purpose, address, lane, &pointers[lane]);
    if (verdict == ALLOWED)
      continue;
    if (verdict == STRAY && purpose == FOR_READING) {
      strays |= 1U << lane;
      pointers[lane] = stray_value(warp, op, access.space, address, lane);
      continue;
    }
    static const enum incident_kind kinds[] = {[STRAY] = INCIDENT_STRAY_WRITE,
                                               [FREED] = INCIDENT_USE_AFTER_FREE,
                                               [MISALIGNED] = INCIDENT_MISALIGNED,
                                               [READ_ONLY] = INCIDENT_STRAY_WRITE};
    char what[INCIDENT_TEXT_BYTES];
    struct incident incident = {.kind = kinds[verdict],
                                .region = describe_stray(what, warp, access, purpose, address)};
    snprintf(incident.what, sizeof incident.what, "%s%.400s%s",
             verdict == MISALIGNED ? "misaligned " : "", what,
             verdict == READ_ONLY ? ", which is read-only" : "");
    fault_with(warp, op, lane, &incident);
    return false;
  }
  struct incident *first = strays ? note_stray_reads(warp, op, strays) : NULL;
  if (first)
    first->region = describe_stray(first->what, warp, access, purpose,
                                   addresses[first_lane(strays)] + (uint64_t)access.offset);
  return true;
}

// Nearly always, all lanes are well within the extent of the first.
VECTORIZED bool locate(struct warp *warp, const struct op *op, struct access access,
                       enum purpose purpose, const uint64_t addresses[LANES], uint32_t lanes,
                       char *pointers[LANES]) {
  uint64_t first = addresses[first_lane(lanes)];
  struct extent extent = extent_for(warp, op, access.space, first + (uint64_t)access.offset);
  if (extent.bytes < access.bytes || (purpose != FOR_READING && extent.is_read_only))
    return locate_each(warp, op, access, purpose, addresses, lanes, pointers);

  uint64_t shift = (uint64_t)access.offset - extent.begin;
  uint64_t last = extent.bytes - access.bytes;
  if (!(lanes & (lanes - 1)) && first + shift <= last &&
      !((first + shift + extent.begin) & (access.bytes - 1U))) {
    pointers[first_lane(lanes)] =
        extent.memory + (first + shift) + first_lane(lanes) * extent.lane_stride;
    return true;
  }
  uint64_t outside = 0; // In its top bit.
  uint64_t low_bits = 0;
  uint64_t *restrict found = (uint64_t *)pointers;
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (uint32_t i = 0; i < LANES; i++) {
    uint64_t offset = choose_64(lanes, i, addresses[i], first) + shift;
    outside |= offset | (last - offset);
    low_bits |= offset + extent.begin;
    found[i] = (uintptr_t)extent.memory + offset;
  }
  if (outside >> 63 || low_bits & (access.bytes - 1U))
    return locate_each(warp, op, access, purpose, addresses, lanes, pointers);
  if (extent.lane_stride)
    for (uint32_t i = 0; i < LANES; i++)
      found[i] += i * extent.lane_stride;
  return true;
}
