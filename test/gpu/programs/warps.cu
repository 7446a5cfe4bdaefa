// A branch for each way in which the pass counts one, and accesses with and without probes. What
// depends on `in` happens in one warp of the last block only.
#include "check.cuh"

#define ROLLED _Pragma("unroll 1")

constexpr unsigned blocks = 40, threads = 64;

__device__ unsigned own() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ void add_one(unsigned *word) {
  atomicAdd(word, 1);
}

__global__ void forks(unsigned *out, const unsigned *in) {
  unsigned lane = in[own()];
  if (lane >= 20) // @guard
    return;
  out[own()] = 1;         // @guarded
  if (lane % 4 != 1) {    // @inner
    add_one(out + own()); // @most
  } else {
    out[own() + 8192] = lane; // @rest
  }
}

__global__ void alike(unsigned *out, unsigned trips) {
  ROLLED for (unsigned trip = 0; trip < trips; trip++) {
    if (trip == 3 && threadIdx.x % 32 >= 24) // @alike
      out[own()] = trip;                     // @late
    __syncthreads();                         // @barrier
  }
}

__global__ void in_loop(unsigned *out, const unsigned *in, unsigned trips) {
  unsigned lane = in[own()];
  ROLLED for (unsigned trip = 0; trip < trips; trip++) {
    if (lane * (trip == 4) % 3) // @sometimes
      out[own()] = trip;        // @third
    __syncthreads();            // @meeting
  }
}

// Lanes below 8 never enter, the next 8 make two trips, and the rest three.
__global__ void uneven(unsigned *out, const unsigned *in) {
  unsigned lane = in[own()];
  unsigned trips = lane < 16 ? lane / 8 * 2 : 3;
  if (!trips) // @entry
    return;
  ROLLED for (unsigned trip = 0;; trip++) {
    out[own() + trip * 4096] = trip; // @body
    if (trip + 1 >= trips)           // @latch
      break;
  }
  out[own() + 12288] = 1; // @after
}

__global__ void breaks(unsigned *out, const unsigned *in, unsigned trips) {
  unsigned lane = in[own()];
  ROLLED for (unsigned outer = 0; outer < trips; outer++) {
    ROLLED for (unsigned inner = 0; inner < trips; inner++) {
      out[own()] = inner;
      if (lane + inner == 33) // @break
        break;
      out[own() + 4096] = inner; // @stays
    }
    __syncthreads(); // @left
  }
}

__device__ __forceinline__ void choose(unsigned *out, unsigned choice) {
  switch (choice) { // @switch
  case 1:
  case 2:
    atomicAdd(out, 1); // @one
    break;
  case 5:
    atomicMax(out, 2); // @five
    break;
  case 9:
    atomicOr(out, 4); // @nine
    break;
  default:
    atomicXor(out, 8); // @default
  }
}

__global__ void switches(unsigned *out, const unsigned *in) {
  choose(out + own(), in[own()] % 16);
}

__global__ void switches_in_loop(unsigned *out, const unsigned *in, unsigned trips) {
  unsigned lane = in[own()];
  ROLLED for (unsigned trip = 0; trip < trips; trip++) {
    choose(out + own(), lane * (trip == 2));
    __syncthreads();
  }
}

__device__ __noinline__ void first(unsigned *out, unsigned lane) { // @first
  if (lane == 7)                                                   // @called
    *out = 1;                                                      // @seventh
} // @returned
__device__ __noinline__ void second(unsigned *out, unsigned lane) { // @second
  *out = lane;
}
__device__ void (*functions[])(unsigned *, unsigned) = {first, second};

__global__ void calls(unsigned *out, const unsigned *in) {
  unsigned lane = in[own()];
  functions[lane / 16](out + own(), lane); // @pointer
}

__global__ void rows(unsigned *out, unsigned step, unsigned trips) {
  __shared__ unsigned tile[32][33];
  ROLLED for (unsigned row = threadIdx.x / 32; row < 32; row += 2) {
    tile[threadIdx.x % 32][row] = row; // @column
  }
  __syncthreads();
  ROLLED for (unsigned trip = 0; trip < trips; trip++) {
    if (threadIdx.x >= 40 && threadIdx.x < 43 + trip && trip)
      out[8192 - threadIdx.x * trip] = trip; // @falling
    __syncthreads();
  }
  out[threadIdx.x * step] = tile[1][threadIdx.x % 32]; // @stepped
}

// The argument is the `step` of a last launch.
int main(int argc, char **argv) {
  unsigned lanes[blocks * threads] = {};
  for (unsigned lane = 0; lane < 32; lane++)
    lanes[blocks * threads - 32 + lane] = lane;
  unsigned *in = nullptr;
  OK(cudaMalloc(&in, sizeof lanes));
  auto *out = reinterpret_cast<unsigned *>(new_buffer());
  // Nothing that depends on `in` diverges in the first round.
  for (int round = 0; round < 2; round++) {
    OK(round ? cudaMemcpy(in, lanes, sizeof lanes, cudaMemcpyHostToDevice)
             : cudaMemset(in, 0, sizeof lanes));
    forks<<<blocks, threads>>>(out, in);
    alike<<<blocks, threads>>>(out, 6);
    in_loop<<<blocks, threads>>>(out, in, 6);
    uneven<<<blocks, threads>>>(out, in);
    breaks<<<blocks, threads>>>(out, in, 3);
    switches<<<blocks, threads>>>(out, in);
    switches_in_loop<<<blocks, threads>>>(out, in, 6);
    calls<<<blocks, threads>>>(out, in);
    rows<<<blocks, threads>>>(out, round && argc > 1 ? strtoul(argv[1], nullptr, 10) : 1, 3);
  }
  OK(cudaDeviceSynchronize());
  OK(cudaFree(out));
  OK(cudaFree(in));
}
