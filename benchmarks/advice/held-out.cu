// The pairs and tuned kernels that were written after the advisor's rules were frozen, without
// sight of the rules or their advice.
#include "pair.cuh"

#include "held-out/atomic-contention.cuh"
#include "held-out/bank-conflict.cuh"
#include "held-out/block-increase.cuh"
#include "held-out/code-reorder.cuh"
#include "held-out/divergence.cuh"
#include "held-out/fast-math.cuh"
#include "held-out/function-split.cuh"
#include "held-out/inline.cuh"
#include "held-out/loop-unroll.cuh"
#include "held-out/register-reuse.cuh"
#include "held-out/strength-reduction.cuh"
#include "held-out/thread-increase.cuh"
#include "held-out/transaction-reduction.cuh"
#include "held-out/tuned-arithmetic.cuh"
#include "held-out/tuned-streams.cuh"
#include "held-out/uncoalesced.cuh"
#include "held-out/warp-balance.cuh"

int main(int argc, char **argv) {
  return run_pairs(argc, argv);
}
