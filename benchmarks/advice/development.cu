// The pairs that the advisor's rules were developed on, three of each kind.
#include "pair.cuh"

#include "development/atomic-contention.cuh"
#include "development/bank-conflict.cuh"
#include "development/block-increase.cuh"
#include "development/code-reorder.cuh"
#include "development/divergence.cuh"
#include "development/fast-math.cuh"
#include "development/function-split.cuh"
#include "development/inline.cuh"
#include "development/loop-unroll.cuh"
#include "development/register-reuse.cuh"
#include "development/strength-reduction.cuh"
#include "development/thread-increase.cuh"
#include "development/transaction-reduction.cuh"
#include "development/uncoalesced.cuh"
#include "development/warp-balance.cuh"

int main(int argc, char **argv) {
  return run_pairs(argc, argv);
}
