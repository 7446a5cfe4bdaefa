// Kernels that tempt the pass to prove what is not so. With an argument, those run that wait.
#include "check.cuh"
#include "kernel_list.cuh"

using Kernel = void (*)(unsigned *, const unsigned *, unsigned);
#define KERNEL(name)                                                                               \
  __global__ void name(unsigned *out, const unsigned *in, unsigned trips);                         \
  static const Listed<Kernel> listed_##name(name);                                                 \
  __global__ void name(unsigned *out, const unsigned *in, unsigned trips)
#define ROLLED _Pragma("unroll 1")
#define END_IF_ZERO(how, value)                                                                    \
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 0; @p " how "; }" ::"r"(value) : "memory")

// Keeps the stores to `data`, and apart.
__device__ inline void keep(const void *data) {
  asm volatile("" ::"l"(data) : "memory");
}

// Lanes come to the barrier one by one, and leave it together.
__global__ void apart_until_a_barrier(unsigned *out) {
  __shared__ unsigned turn;
  unsigned own = threadIdx.y * blockDim.x + threadIdx.x;
  turn = 0;
  __syncthreads();
  while (atomicCAS(&turn, own, own) != own) {
  }
  out[own] = 1;
  atomicAdd(&turn, 1);
  __syncthreads();
  out[own + 64] = 2; // @together
}

// No probe may come between the product and the sum, so none can come before the barrier.
__global__ void product_across_a_barrier(unsigned *out, const unsigned *in) {
  __shared__ unsigned turn;
  unsigned own = threadIdx.y * blockDim.x + threadIdx.x;
  turn = 0;
  __syncthreads();
  while (atomicCAS(&turn, own, own) != own) {
  }
  float product = 0.3F * static_cast<float>(own);
  asm volatile("" ::"f"(product) : "memory");
  *static_cast<volatile unsigned *>(&turn) = own + 1;
  __syncthreads();
  out[own] = __float_as_uint(product + __uint_as_float(in[own])); // @spanned
}

KERNEL(some_exit_in_a_loop) {
  ROLLED for (unsigned i = 0; i < trips; i++) {
    out[threadIdx.x * 2] = i;
    if (in[threadIdx.x + i] & 1)
      END_IF_ZERO("exit", in[threadIdx.x] + 1);
  }
}

KERNEL(ends_in_other_words) {
  out[threadIdx.x] = 1;
  END_IF_ZERO("exit ", threadIdx.x % 3);
  out[threadIdx.x + 64] = 2; // @after_exit
  END_IF_ZERO("ret", threadIdx.x % 2);
  out[threadIdx.x + 128] = 3; // @after_return
}

// Odd lanes wait in one trip, and even lanes join them in the next.
KERNEL(meeting_of_different_trips) {
  ROLLED for (unsigned i = 0; i < trips; i++) {
    if ((i ^ threadIdx.x) & 1) {
      __syncwarp();
      out[i * 32] = 1;
      if (i > 2)
        atomicAdd(out + 1024, 1);
    }
  }
}

// Lanes come to the only way out in different trips of the outer loop.
KERNEL(leaves_two_loops) {
  ROLLED for (unsigned round = 0;; round++) {
    keep(out);
    if ((round + threadIdx.x) % 3)
      continue;
    ROLLED for (unsigned i = 0; i < trips; i++) {
      out[threadIdx.x * 2 + i] = 1;
      if (round + i > trips)
        return;
    }
  }
}

// The shift brings down bits that the product of 32 bits has lost.
KERNEL(wraps_before_a_shift) {
  out[(static_cast<unsigned long long>(threadIdx.x << 30) * 12 >> 32) + (128 - 2 * threadIdx.x)] =
      1;
}

// The `or` is a sum only where the condition holds.
KERNEL(disjoint_on_a_condition) {
  __shared__ unsigned tile[128];
  ROLLED for (unsigned i = 0; i < trips; i++) {
    unsigned start = in[i] + 33;
    if (!(start & 32))
      tile[start | threadIdx.x % 2 * 32] = 1;
    keep(tile);
  }
}

// Lanes take turns at the source's bank only in the trips that read it.
KERNEL(copies_or_zeros) {
  __shared__ unsigned tile[64];
  auto target = static_cast<unsigned>(__cvta_generic_to_shared(tile + threadIdx.x));
  ROLLED for (unsigned i = 0; i < trips; i++) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(target), "l"(in),
                 "r"(i % 2 * 4));
  }
  asm volatile("cp.async.wait_all;");
}

int main(int argc, char ** /*argv*/) {
  unsigned numbers[128];
  for (unsigned i = 0; i < 128; i++)
    numbers[i] = i * 37 % 64;
  unsigned *in = nullptr;
  OK(cudaMalloc(&in, sizeof numbers));
  OK(cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice));
  auto *out = reinterpret_cast<unsigned *>(new_buffer());
  const dim3 grid(1, 2);
  for (dim3 block : {dim3(32), dim3(12, 4)}) {
    if (argc > 1) {
      apart_until_a_barrier<<<grid, block>>>(out);
      product_across_a_barrier<<<grid, block>>>(out, in);
      continue;
    }
    for (Kernel kernel : Listed<Kernel>::all())
      kernel<<<grid, block>>>(out, in, 6);
  }
  OK(cudaDeviceSynchronize());
  OK(cudaFree(out));
  OK(cudaFree(in));
}
