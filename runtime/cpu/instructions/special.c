// The special registers.
#include "cpu/execute/grid.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"
#include "support/clock.h"

// Those that are the same in every lane. A vector has a number for each component.
#define VECTORS "%ctaid %ntid %nctaid %clusterid %nclusterid"
#define SCALARS "%warpid %smid %nsmid %dynamic_smem_size %total_smem_size %envreg1 %envreg2"
enum { BLOCK_INDEX = 0, BLOCK_SHAPE = 3, GRID_SHAPE = 6 };
enum {
  WARP_INDEX = 9,
  SM_INDEX,
  SM_COUNT,
  DYNAMIC_SHARED,
  ALL_SHARED,
  WORKSPACE_HIGH,
  WORKSPACE_LOW
};

static u32 uniform_value(const struct warp *warp, u32 which) {
  const struct grid *grid = warp->worker->grid;
  const struct grid_request *request = grid->request;
  if (which < WARP_INDEX) {
    const struct wt_dim3 *const vectors[] = {&warp->block->index, &request->block, &request->grid};
    const struct wt_dim3 *vector = vectors[which / 3];
    return (const u32[]){vector->x, vector->y, vector->z}[which % 3];
  }
  switch (which) {
  case WARP_INDEX:
    return warp->index;
  case SM_INDEX: // A CPU thread stands for an SM, so threads add to counters of their own.
    return warp->worker->index % request->multiprocessors;
  case SM_COUNT:
    return request->multiprocessors;
  case DYNAMIC_SHARED:
    return request->dynamic_shared_bytes;
  case ALL_SHARED:
    return grid->shared_end - RESERVED_SHARED_BYTES;
  default:
    return (u32)(request->workspace >> (which == WORKSPACE_HIGH ? 32 : 0));
  }
}

static VECTORIZED HANDLER(read_uniform) {
  u32 value = uniform_value(warp, op->mode);
  u32 values[LANES];
  for (u32 i = 0; i < LANES; i++)
    values[i] = value;
  WRITE(0, values);
  return op + 1;
}

static VECTORIZED HANDLER(read_thread_index) {
  WRITE(0, &warp->worker->grid->thread_index[op->mode][(size_t)warp->index * LANES]);
  return op + 1;
}

// A nanosecond stands for a cycle.
static HANDLER(read_clock) {
  u64 now = monotonic_ns() >> op->mode;
  EACH_LANE(i, lanes)
    OPERAND(u64, 0)[i] = now;
  return op + 1;
}

LANEWISE(read_dynamic_shared_address, u64, warp->worker->grid->program->dynamic_shared_address);
static LANEWISE(read_lane, u32, i);
static LANEWISE(read_own_lane, u32, lane_bit[i]);
// The mode is all ones for the opposite.
static LANEWISE(read_lanes_below, u32, (lane_bit[i] - 1) ^ op->mode);
static LANEWISE(read_lanes_above, u32, -(lane_bit[i] << 1) ^ op->mode);

static operand_t emit_read(struct decoder *decoder, handler *run, enum type type, u32 mode) {
  operand_t value = COMPUTE(decoder, run, type, NO_OPERAND);
  last_op(decoder)->mode = mode;
  return value;
}

// A block that is launched alone is a cluster of one.
static operand_t read_fixed(struct decoder *decoder, struct span name) {
  static const struct {
    const char *names;
    u32 value;
  } table[] = {
      {"%cluster_ctaid %cluster_ctarank %reserved_smem_offset_begin %reserved_smem_offset_0", 0},
      {"%cluster_nctaid %cluster_nctarank", 1},
      {"%nwarpid %reserved_smem_offset_1", 64},
      {"%reserved_smem_offset_end %reserved_smem_offset_cap", RESERVED_SHARED_BYTES}};
  if (span_is(name, "%is_explicit_cluster"))
    return COMPUTE(decoder, copy_handler(PRED), PRED, constant(decoder, PRED, 0));
  decoder->builder->program->uses_reserved_shared |= span_starts_with(name, "%reserved_smem");
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (span_index(name, table[i].names) >= 0)
      return COMPUTE(decoder, copy_handler(U32), U32, constant(decoder, U32, table[i].value));
  return NO_OPERAND;
}

operand_t read_special_register(struct decoder *decoder, const struct ptx_operand *operand) {
  static const struct {
    const char *names;
    handler *run;
    enum type type;
    u32 mode;
  } table[] = {{"%laneid", read_lane, U32, 0},
               {"%lanemask_eq", read_own_lane, U32, 0},
               {"%lanemask_lt", read_lanes_below, U32, 0},
               {"%lanemask_ge", read_lanes_below, U32, ALL_LANES},
               {"%lanemask_gt", read_lanes_above, U32, 0},
               {"%lanemask_le", read_lanes_above, U32, ALL_LANES},
               {"%clock %clock64 %globaltimer %globaltimer_lo", read_clock, U64, 0},
               {"%clock_hi %globaltimer_hi", read_clock, U64, 32}};
  struct span name = operand->name;
  int component = span_index(operand->component, "x y z");
  int vector = span_index(name, VECTORS);
  if (component >= 0 && span_is(name, "%tid"))
    return emit_read(decoder, read_thread_index, U32, (u32)component);
  if (component >= 0 && vector >= 0) {
    static const u32 firsts[] = {BLOCK_INDEX, BLOCK_SHAPE, GRID_SHAPE, BLOCK_INDEX, GRID_SHAPE};
    return emit_read(decoder, read_uniform, U32, firsts[vector] + (u32)component);
  }
  if (span_index(name, SCALARS) >= 0)
    return emit_read(decoder, read_uniform, U32, WARP_INDEX + (u32)span_index(name, SCALARS));
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (span_index(name, table[i].names) >= 0)
      return emit_read(decoder, table[i].run, table[i].type, table[i].mode);
  return read_fixed(decoder, name);
}
