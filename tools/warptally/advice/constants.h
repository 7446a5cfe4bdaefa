// What the time model takes every GPU to do, in cycles of an SM. benchmarks/advice/units.cu
// measures those of memory, atomics and blocks, and docs/advice.md has its results.
#ifndef WARPTALLY_ADVICE_CONSTANTS_H
#define WARPTALLY_ADVICE_CONSTANTS_H

#define SECTORS_PER_LINE 4.0

#define ISSUES_PER_CYCLE 4.0
#define FLOAT_LANES_PER_CYCLE 128.0
#define CYCLES_PER_INTEGER 0.5
#define CYCLES_PER_SPECIAL 2.0
#define L2_SECTORS_PER_CYCLE 0.79 // To each SM, when all ask.
#define SM_SECTORS_PER_CYCLE 1.6  // To one SM alone.
#define DRAM_EFFICIENCY 0.92      // Of its peak, for reads.
#define DRAM_WRITE_COST 1.13      // In reads.
#define CYCLES_PER_TURN 3.5       // Of atomics at one address.
#define CYCLES_PER_SCATTERED_ATOMIC 0.02
#define CYCLES_PER_BLOCK 1.2 // In which the whole GPU starts one.

#define ARITHMETIC_LATENCY 4.0
#define SPECIAL_LATENCY 10.0 // Beyond what neighbouring instructions hide.
#define NEAR_LATENCY 28.0
#define L1_LATENCY 40.0
#define L2_LATENCY 280.0
#define DRAM_LATENCY 660.0
// A block's place stands empty between its end and the next one's start.
#define TURNOVER_LATENCY 500.0
// Instructions that a warp spends on its position, its parameters and its exit.
#define WARP_OVERHEAD 5.0
// No edit shortens what an empty launch takes, or gets one that waits for memory under this.
#define EMPTY_LAUNCH_NS 1000.0
#define SHORTEST_LAUNCH_NS 2500.0

// What of L2 a kernel's buffers can fill and still stay there: each half may hold a copy.
#define USABLE_L2_SHARE 0.6

#endif
