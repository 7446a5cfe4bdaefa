// The one table of a kernel's hardware figures, in the order in which they are shown.
#ifndef WARPTALLY_HARDWARE_ROWS_H
#define WARPTALLY_HARDWARE_ROWS_H

#include <stddef.h>

// How a figure is written, and so how a change in it reads. A setting is chosen, not measured.
enum form { FORM_TIME, FORM_COUNT, FORM_BYTES, FORM_PERCENT, FORM_RATIO, FORM_SETTING };

// The values of `run --metrics`. Each set holds those before it.
enum metric_set { SET_NONE, SET_BASIC, SET_FULL };

enum origin {
  FROM_COUNTERS, // Its name is a metric of CUPTI's.
  FROM_LAUNCH,   // Its name is Nsight Compute's.
  FROM_OTHERS,   // It is worked out from other rows.
};

struct hardware_row {
  const char *section;
  const char *label;
  const char *name;
  enum form form;
  const char *unit;
  enum metric_set set; // The least that gives it.
  enum origin origin;
};

extern const struct hardware_row hardware_rows[];
extern const size_t hardware_row_count;

// Null for a name that the table lacks.
const struct hardware_row *row_named(const char *name);

// Fills `names`, which has room for `hardware_row_count`, with the metrics that CUPTI is asked for
// to get a set. Returns how many they are. A chip need not have them all.
size_t list_set_metrics(enum metric_set set, const char **names);

// The rows that code refers to.
#define ROW_DURATION "gpu__time_duration.sum"
#define ROW_GRID "launch__grid_size"
#define ROW_BLOCK "launch__block_size"
#define ROW_REGISTERS "launch__registers_per_thread"
#define ROW_LOCAL_BYTES "launch__local_mem_per_thread"
#define ROW_OCCUPANCY "sm__maximum_warps_per_active_cycle_pct"
#define ROW_ACHIEVED_OCCUPANCY "sm__warps_active.avg.pct_of_peak_sustained_active"
#define ROW_ISSUE_SLOTS "sm__inst_issued.avg.pct_of_peak_sustained_elapsed"
#define ROW_COMPUTE "sm__throughput.avg.pct_of_peak_sustained_elapsed"
#define ROW_MEMORY "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"
#define ROW_EXECUTED "smsp__inst_executed.sum"
#define ROW_DRAM "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"
#define ROW_L1 "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed"
#define ROW_L1_HITS "l1tex__t_sector_hit_rate.pct"
#define ROW_LOCAL_LOADS "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum"
#define ROW_LOCAL_STORES "l1tex__t_requests_pipe_lsu_mem_local_op_st.sum"
#define ROW_DRAM_READ "dram__bytes_read.sum"
#define ROW_DRAM_WRITTEN "dram__bytes_write.sum"
#define ROW_LIMIT_REGISTERS "launch__occupancy_limit_registers"
#define ROW_LIMIT_SHARED "launch__occupancy_limit_shared_mem"
#define ROW_LIMIT_WARPS "launch__occupancy_limit_warps"
#define ROW_LIMIT_BLOCKS "launch__occupancy_limit_blocks"
#define ROW_STATIC_SHARED "launch__shared_mem_per_block_static"
#define ROW_DYNAMIC_SHARED "launch__shared_mem_per_block_dynamic"
#define ROW_SHARED_CONFIG "launch__shared_mem_config_size"
#define ROW_TENSOR "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active"
#define ROW_ISSUED "smsp__inst_issued.sum"
#define ROW_REPLAYS "derived__inst_replayed"
#define ROW_LANES_OF(op) "smsp__sass_thread_inst_executed_op_" op "_pred_on.sum"
#define ROW_PEAK_OF(op) "sm__sass_thread_inst_executed_op_" op "_pred_on.sum.peak_sustained"
#define ROW_SM_CLOCK "sm__cycles_elapsed.avg.per_second"
#define ROW_DRAM_PEAK "dram__bytes.sum.peak_sustained"
#define ROW_DRAM_CLOCK "dram__cycles_elapsed.avg.per_second"
#define ROW_FLOPS "derived__flop_per_second"
#define ROW_INTENSITY "derived__flop_per_dram_byte"
#define ROW_ROOF "derived__pct_of_roofline"

#endif
