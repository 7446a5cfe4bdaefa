#include "hardware/rows.h"

#include <string.h>

#define BASIC SET_BASIC, FROM_COUNTERS
#define FULL SET_FULL, FROM_COUNTERS
#define LAUNCH SET_NONE, FROM_LAUNCH
#define DERIVED SET_FULL, FROM_OTHERS

#define PERCENT FORM_PERCENT, "%"
#define BYTES FORM_BYTES, "bytes"
#define REQUESTS FORM_COUNT, "requests"
#define SECTORS FORM_COUNT, "sectors"
#define WAVEFRONTS FORM_COUNT, "wavefronts"
#define INSTRUCTIONS FORM_COUNT, "instructions"

#define STALL(reason)                                                                              \
  {"Stalls, in cycles an instruction",                                                             \
   "Stall " reason,                                                                                \
   "smsp__average_warps_issue_stalled_" reason "_per_issue_active.ratio",                          \
   FORM_RATIO,                                                                                     \
   "cycles",                                                                                       \
   FULL}
#define PIPE(pipe)                                                                                 \
  {"Pipes", "Pipe " pipe, "sm__inst_executed_pipe_" pipe ".avg.pct_of_peak_sustained_active",      \
   PERCENT, FULL}
#define LANES(section, label, op) {section, label, ROW_LANES_OF(op), FORM_COUNT, "lanes", FULL}

const struct hardware_row hardware_rows[] = {
    // Without a set, the launches' own times stand in for the counter.
    {"Launch", "Duration", ROW_DURATION, FORM_TIME, "ns", SET_NONE, FROM_COUNTERS},
    {"Launch", "Grid Size", ROW_GRID, FORM_SETTING, "blocks", LAUNCH},
    {"Launch", "Block Size", ROW_BLOCK, FORM_SETTING, "threads", LAUNCH},
    {"Launch", "Registers Per Thread", ROW_REGISTERS, FORM_SETTING, "registers", LAUNCH},
    {"Launch", "Local Memory Per Thread", ROW_LOCAL_BYTES, BYTES, LAUNCH},
    {"Launch", "Local Loads (Spills Included)", ROW_LOCAL_LOADS, REQUESTS, FULL},
    {"Launch", "Local Stores (Spills Included)", ROW_LOCAL_STORES, REQUESTS, FULL},

    {"Occupancy", "Theoretical Occupancy", ROW_OCCUPANCY, PERCENT, LAUNCH},
    {"Occupancy", "Achieved Occupancy", ROW_ACHIEVED_OCCUPANCY, PERCENT, BASIC},

    {"Throughput", "Executed IPC Active", "sm__inst_executed.avg.per_cycle_active", FORM_RATIO,
     "instructions a cycle", FULL},
    {"Throughput", "Issue Slots Busy", ROW_ISSUE_SLOTS, PERCENT, BASIC},
    {"Throughput", "SM Busy", "sm__instruction_throughput.avg.pct_of_peak_sustained_elapsed",
     PERCENT, FULL},
    {"Throughput", "Compute (SM) Throughput", ROW_COMPUTE, PERCENT, FULL},
    {"Throughput", "Memory Throughput", ROW_MEMORY, PERCENT, FULL},
    {"Throughput", "Executed Instructions", ROW_EXECUTED, INSTRUCTIONS, BASIC},

    {"Memory", "L1/TEX Hit Rate", ROW_L1_HITS, PERCENT, BASIC},
    {"Memory", "L2 Hit Rate", "lts__t_sector_hit_rate.pct", PERCENT, BASIC},
    {"Memory", "DRAM Throughput", ROW_DRAM, PERCENT, BASIC},
    {"Memory", "L1 and Shared Wavefront Throughput", ROW_L1, PERCENT, BASIC},
    {"Memory", "Global Load Sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", SECTORS,
     BASIC},
    {"Memory", "Global Store Sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", SECTORS,
     BASIC},
    {"Memory", "DRAM Bytes Read", ROW_DRAM_READ, BYTES, BASIC},
    {"Memory", "DRAM Bytes Write", ROW_DRAM_WRITTEN, BYTES, BASIC},

    {"Warps", "Active Warps Per Scheduler", "smsp__warps_active.avg.per_cycle_active", FORM_RATIO,
     "warps", FULL},
    {"Warps", "Eligible Warps Per Scheduler", "smsp__warps_eligible.avg.per_cycle_active",
     FORM_RATIO, "warps", FULL},
    {"Warps", "One or More Eligible", "smsp__issue_active.avg.pct_of_peak_sustained_active",
     PERCENT, FULL},
    {"Warps", "Avg. Active Threads Per Warp", "smsp__thread_inst_executed_per_inst_executed.ratio",
     FORM_RATIO, "threads", BASIC},
    {"Warps", "Branch Efficiency", "smsp__sass_average_branch_targets_threads_uniform.pct", PERCENT,
     FULL},

    {"Occupancy limits", "Block Limit Registers", ROW_LIMIT_REGISTERS, FORM_SETTING, "blocks",
     LAUNCH},
    {"Occupancy limits", "Block Limit Shared Mem", ROW_LIMIT_SHARED, FORM_SETTING, "blocks",
     LAUNCH},
    {"Occupancy limits", "Block Limit Warps", ROW_LIMIT_WARPS, FORM_SETTING, "blocks", LAUNCH},
    {"Occupancy limits", "Block Limit SM", ROW_LIMIT_BLOCKS, FORM_SETTING, "blocks", LAUNCH},
    {"Occupancy limits", "Static Shared Memory Per Block", ROW_STATIC_SHARED, BYTES, LAUNCH},
    {"Occupancy limits", "Dynamic Shared Memory Per Block", ROW_DYNAMIC_SHARED, BYTES, LAUNCH},
    {"Occupancy limits", "Shared Memory Configuration Size", ROW_SHARED_CONFIG, BYTES, LAUNCH},

    STALL("barrier"),
    STALL("long_scoreboard"),
    STALL("wait"),
    STALL("short_scoreboard"),
    STALL("not_selected"),
    STALL("math_pipe_throttle"),
    STALL("mio_throttle"),
    STALL("dispatch_stall"),
    STALL("lg_throttle"),
    STALL("drain"),
    STALL("branch_resolving"),
    STALL("no_instruction"),
    STALL("imc_miss"),
    STALL("membar"),
    STALL("tex_throttle"),
    STALL("sleeping"),
    {"Stalls, in cycles an instruction", "Total (Warp Cycles Per Issued)",
     "smsp__average_warp_latency_per_inst_issued.ratio", FORM_RATIO, "cycles", FULL},

    PIPE("lsu"),
    PIPE("adu"),
    PIPE("fma"),
    PIPE("xu"),
    PIPE("alu"),
    PIPE("cbu"),
    PIPE("fp64"),
    PIPE("tex"),
    {"Pipes", "Pipe tensor", ROW_TENSOR, PERCENT, FULL},

    {"Shared memory", "Smem Load Bank Conflicts",
     "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", FORM_COUNT, "conflicts", BASIC},
    {"Shared memory", "Smem Store Bank Conflicts",
     "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", FORM_COUNT, "conflicts", BASIC},
    {"Shared memory", "Smem Load Wavefronts",
     "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", WAVEFRONTS, BASIC},
    {"Shared memory", "Smem Store Wavefronts",
     "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", WAVEFRONTS, BASIC},

    {"Instruction mix", "Issued Instructions", ROW_ISSUED, INSTRUCTIONS, FULL},
    {"Instruction mix", "Replayed Instructions", ROW_REPLAYS, INSTRUCTIONS, DERIVED},
    LANES("Instruction mix", "FP16", "fp16"),
    LANES("Instruction mix", "FP32", "fp32"),
    LANES("Instruction mix", "FP64", "fp64"),
    LANES("Instruction mix", "Integer", "integer"),
    LANES("Instruction mix", "Bit", "bit"),
    LANES("Instruction mix", "Conversion", "conversion"),
    LANES("Instruction mix", "Load and Store", "memory"),
    LANES("Instruction mix", "Control", "control"),
    LANES("Instruction mix", "Between Threads", "inter_thread_communication"),
    LANES("Instruction mix", "Miscellaneous", "misc"),

    {"Atomics", "Global Atomic Requests", "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum",
     REQUESTS, FULL},
    {"Atomics", "Global Atomic Sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum",
     SECTORS, FULL},
    {"Atomics", "Global Reduction Requests", "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
     REQUESTS, FULL},
    {"Atomics", "Global Reduction Sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum",
     SECTORS, FULL},
    {"Atomics", "Smem Atomic Requests", "smsp__inst_executed_op_shared_atom.sum", REQUESTS, FULL},
    {"Atomics", "Smem Atomic Wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum",
     WAVEFRONTS, FULL},

    {"Textures and surfaces", "Texture Requests", "l1tex__t_requests_pipe_tex_mem_texture.sum",
     REQUESTS, FULL},
    {"Textures and surfaces", "Texture Sectors", "l1tex__t_sectors_pipe_tex_mem_texture.sum",
     SECTORS, FULL},
    {"Textures and surfaces", "Surface Load Requests",
     "l1tex__t_requests_pipe_tex_mem_surface_op_ld.sum", REQUESTS, FULL},
    {"Textures and surfaces", "Surface Load Sectors",
     "l1tex__t_sectors_pipe_tex_mem_surface_op_ld.sum", SECTORS, FULL},
    {"Textures and surfaces", "Surface Store Requests",
     "l1tex__t_requests_pipe_tex_mem_surface_op_st.sum", REQUESTS, FULL},
    {"Textures and surfaces", "Surface Store Sectors",
     "l1tex__t_sectors_pipe_tex_mem_surface_op_st.sum", SECTORS, FULL},

    LANES("Roofline", "FP32 Adds", "fadd"),
    LANES("Roofline", "FP32 Multiplies", "fmul"),
    LANES("Roofline", "FP32 Multiply-Adds", "ffma"),
    LANES("Roofline", "FP64 Adds", "dadd"),
    LANES("Roofline", "FP64 Multiplies", "dmul"),
    LANES("Roofline", "FP64 Multiply-Adds", "dfma"),
    {"Roofline", "Peak FP32 Multiply-Adds", ROW_PEAK_OF("ffma"), FORM_SETTING, "a cycle", FULL},
    {"Roofline", "Peak FP64 Multiply-Adds", ROW_PEAK_OF("dfma"), FORM_SETTING, "a cycle", FULL},
    {"Roofline", "Peak DRAM Bytes", ROW_DRAM_PEAK, FORM_SETTING, "a cycle", FULL},
    {"Roofline", "SM Frequency", ROW_SM_CLOCK, FORM_COUNT, "Hz", FULL},
    {"Roofline", "DRAM Frequency", ROW_DRAM_CLOCK, FORM_COUNT, "Hz", FULL},
    {"Roofline", "Arithmetic Rate", ROW_FLOPS, FORM_COUNT, "FLOP/s", DERIVED},
    {"Roofline", "Arithmetic Intensity", ROW_INTENSITY, FORM_RATIO, "FLOP/byte", DERIVED},
    {"Roofline", "Share of the Roof", ROW_ROOF, PERCENT, DERIVED},
};

const size_t hardware_row_count = sizeof hardware_rows / sizeof *hardware_rows;

const struct hardware_row *row_named(const char *name) {
  for (size_t i = 0; i < hardware_row_count; i++)
    if (!strcmp(hardware_rows[i].name, name))
      return &hardware_rows[i];
  return NULL;
}

size_t list_set_metrics(enum metric_set set, const char **names) {
  size_t count = 0;
  for (size_t i = 0; set != SET_NONE && i < hardware_row_count; i++)
    if (hardware_rows[i].origin == FROM_COUNTERS && hardware_rows[i].set <= set)
      names[count++] = hardware_rows[i].name;
  return count;
}
