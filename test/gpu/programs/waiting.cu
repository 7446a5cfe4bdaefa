// Threads that wait for one another: through locks, flags, barriers and masks.
#include "outcomes.cuh"

// Cell 0 is the total and cell 1 the lock.
__global__ void spin_lock(int *cells) {
  while (atomicCAS(&cells[1], 0, 1)) {
  }
  __threadfence();
  *static_cast<volatile int *>(cells) += 1;
  __threadfence();
  atomicExch(&cells[1], 0);
}

__device__ __noinline__ int peek(const volatile int *cell) {
  return *cell;
}

// The lanes take their turns from the last to the first, so each waits for one that runs after it.
__global__ void backwards(int *cells) {
  __shared__ volatile int turn;
  if (!threadIdx.x)
    turn = blockDim.x - 1;
  __syncthreads();
  while (peek(&turn) != threadIdx.x) {
  }
  cells[threadIdx.x] = atomicAdd(&cells[blockDim.x], 1);
  __threadfence_block();
  turn = threadIdx.x - 1;
}

// Every block waits for the next one, so all must be there at once.
__global__ void chain(int *cells) {
  volatile int *sums = cells;
  if (threadIdx.x)
    return;
  int after = 0;
  while (blockIdx.x + 1 < gridDim.x && !(after = sums[blockIdx.x + 1]))
    __nanosleep(20);
  sums[blockIdx.x] = after + 1;
}

// The same, with a long pause of plain work between polls.
__global__ void patient_chain(int *cells) {
  volatile int *sums = cells;
  int after = 0;
  while (blockIdx.x + 1 < gridDim.x && !(after = sums[blockIdx.x + 1])) {
    for (long long start = clock64(); clock64() - start < 1000000;) {
    }
  }
  sums[blockIdx.x] = after + 1;
}

// One thread polls, and the whole block loops around a barrier meanwhile.
__global__ void roll_call(int *cells) {
  int *present = cells + gridDim.x;
  if (!threadIdx.x)
    atomicAdd(present, 1);
  __syncthreads();
  while (!__syncthreads_or(!threadIdx.x && atomicOr(present, 0) == gridDim.x)) {
  }
  cells[blockIdx.x] = 1;
}

// Lane 0 polls its neighbours' flags in turn, so no poll repeats the one before.
__global__ void round_robin(int *cells) {
  volatile int *flags = cells + 32;
  if (threadIdx.x) {
    while (!flags[0]) {
    }
    flags[threadIdx.x] = 1;
  } else {
    flags[0] = 1;
    for (int next = 1, seen = 0; seen < 31; next = next % 31 + 1)
      seen = flags[next] ? seen + 1 : 0;
  }
  cells[threadIdx.x] = 1;
}

// Every block adds up all the blocks' flags, again and again.
__global__ void head_count(int *cells) {
  volatile int *flags = cells;
  flags[blockIdx.x] = 1;
  for (unsigned present = 0; present < gridDim.x;) {
    present = 0;
    for (unsigned block = 0; block < gridDim.x; block++)
      present += flags[block];
  }
}

// Nothing marks the cached loads as polls; only the barrier makes the compiler repeat them. A GPU
// could read a stale line of its L1 cache for ever, so only the CPU executor gets those.
template <bool IsCached> __global__ void plain_wait(int *cells) {
  if (blockIdx.x)
    cells[1] = 1;
  while (__syncthreads_and(!(IsCached ? cells[1] : __ldcg(cells + 1)))) {
  }
  cells[0] = 1;
}

__device__ __noinline__ int swap_with_neighbour(int value) {
  return __shfl_xor_sync(~0U, value, 1);
}

// The two sides of a branch meet at shuffles and votes that lie at different places.
__global__ void meet_apart(int *cells) {
  int lane = static_cast<int>(threadIdx.x);
  int got = 0;
  if (lane % 2) {
    got = swap_with_neighbour(lane * 10);
    __syncwarp();
    got += __popc(__ballot_sync(~0U, lane < 8)) * 1000;
  } else {
    asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(got) : "r"(lane * 10));
    asm volatile("bar.warp.sync -1;");
    got += __popc(__ballot_sync(~0U, lane < 8 && got >= 0)) * 1000;
  }
  cells[lane] = got;
}

// Lanes that have exited are not waited for, and each half has a mask of its own.
__global__ void halves(int *cells) {
  unsigned lane = threadIdx.x;
  if (lane % 4 == 3)
    return;
  cells[lane] = __reduce_add_sync(lane < 16 ? 0x7777U : 0x77770000U, lane);
  __syncthreads();
}

// One warp hands values to the other through two named barriers.
__global__ void hand_over(int *cells) {
  __shared__ int box[32];
  unsigned lane = threadIdx.x % 32;
  int sum = 0;
  for (int round = 1; round <= 10; round++) {
    if (threadIdx.x >= 32) {
      box[lane] = round * static_cast<int>(lane);
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += box[lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  if (threadIdx.x < 32)
    cells[lane] = sum;
}

__device__ void await_parity(unsigned barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }"
      :
      : "r"(barrier), "r"(parity)
      : "memory");
}

// Each round, every thread copies one cell into shared memory, and reads its neighbour's once the
// barrier says that all copies have landed.
__global__ void phases(int *cells) {
  __shared__ long barrier;
  __shared__ int tiles[2][64];
  unsigned t = threadIdx.x;
  auto at = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  if (!t)
    __nvvm_mbarrier_init(&barrier, 64);
  for (unsigned i = t; i < 4 * 64; i += 64)
    cells[64 + i] = static_cast<int>(i);
  __syncthreads();
  for (unsigned round = 0; round < 4; round++) {
    auto to = static_cast<unsigned>(__cvta_generic_to_shared(tiles[round % 2] + t));
    asm volatile(
        "cp.async.ca.shared.global [%0], [%1], 4; cp.async.mbarrier.arrive.shared.b64 [%2];"
        :
        : "r"(to), "l"(&cells[64 * (round + 1) + t]), "r"(at)
        : "memory");
    long token = __nvvm_mbarrier_arrive(&barrier);
    if (round % 2)
      await_parity(at, 1);
    else
      while (!__nvvm_mbarrier_test_wait(&barrier, token)) {
      }
    cells[t] += tiles[round % 2][63 - t];
  }
}

// The barrier's phase ends only with the bytes that its one arrival announced.
__global__ void bulk(int *cells) {
  __shared__ long barrier;
  __shared__ int4 tile[16];
  auto at = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile));
  if (!threadIdx.x)
    __nvvm_mbarrier_init(&barrier, 1);
  cells[64 + threadIdx.x] = static_cast<int>(threadIdx.x);
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (!threadIdx.x)
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;" ::"r"(at) : "memory");
  if (threadIdx.x == 63)
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];"
        :
        : "r"(to), "l"(cells + 64), "r"(at)
        : "memory");
  await_parity(at, 0);
  cells[threadIdx.x] = reinterpret_cast<int *>(tile)[63 - threadIdx.x];
}

// The last arrival is late, since its lane first waits for the next block.
__global__ void late_arrival(int *cells) {
  __shared__ long barrier;
  volatile int *flags = cells;
  if (!threadIdx.x)
    __nvvm_mbarrier_init(&barrier, 32);
  __syncthreads();
  if (!threadIdx.x && blockIdx.x + 1 < gridDim.x)
    while (!flags[blockIdx.x + 1]) {
    }
  // Long enough for the block before this one to test its barrier very often.
  for (long long start = clock64(); blockIdx.x == 1 && clock64() - start < 200000000;) {
  }
  long token = __nvvm_mbarrier_arrive(&barrier);
  while (!__nvvm_mbarrier_test_wait(&barrier, token)) {
  }
  flags[blockIdx.x] = 1;
}

__global__ void count_at_barrier(int *cells) {
  if (threadIdx.x < 70)
    cells[threadIdx.x] = __syncthreads_count(threadIdx.x % 7 == 0);
}

// Blocks on different threads of the CPU lose no update.
__global__ void contend(int *cells) {
  for (int i = 0; i < 50; i++) {
    atomicAdd(&cells[0], 1);
    for (int seen = cells[1], expected = seen - 1; seen != expected;) {
      expected = seen;
      seen = atomicCAS(&cells[1], expected, expected + 1);
    }
  }
}

int main() {
  TRY(spin_lock, 6, 96, 2, i ? 0 : 6 * 96);
  TRY(backwards, 1, 64, 64, 63 - i);
  TRY(chain, 100, 32, 100, 100 - i);
  TRY(patient_chain, 6, 1, 6, 6 - i);
  TRY(roll_call, 100, 64, 100, 1);
  TRY(round_robin, 1, 32, 32, 1);
  TRY(head_count, 100, 1, 100, 1);
  const char *device = getenv("WARPTALLY_DEVICE");
  if (device && !strcmp(device, "cpu"))
    TRY(plain_wait<true>, 2, 32, 2, 1);
  else
    TRY(plain_wait<false>, 2, 32, 2, 1);
  TRY(meet_apart, 1, 32, 32, (i ^ 1) * 10 + 8000);
  TRY(halves, 1, 32, 32, (i % 4 != 3) * (i < 16 ? 84 : 276));
  TRY(hand_over, 1, 64, 32, 55 * i);
  TRY(phases, 1, 64, 64, 4 * (63 - i) + 6 * 64);
  TRY(bulk, 1, 64, 64, 63 - i);
  TRY(late_arrival, 2, 32, 2, 1);
  TRY(count_at_barrier, 1, 128, 70, 10);
  TRY(contend, 400, 2, 2, 400 * 2 * 50);
  OK(cudaFree(zeroed_cells()));
}
