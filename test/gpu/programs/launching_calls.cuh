// Launches of one kernel at a time.
#pragma once

#include "launching.cuh"

// A barrier for the grid. Unless all blocks are there at once, it gives up and adds nothing.
__global__ void together(int *sums) {
  atomicAdd(sums + 1, 1);
  long long start = clock64();
  const volatile int *arrived = sums + 1;
  while (*arrived % (gridDim.x * blockDim.x) && clock64() - start < 1LL << 33) {
  }
  if (!blockIdx.x && !threadIdx.x)
    *sums += *arrived % (gridDim.x * blockDim.x) == 0;
}

// The same for each block's first thread, after work whose probes would take many registers.
__global__ void roll_call(int *sums, int rounds) {
  if (threadIdx.x)
    return;
  for (long round = 1; round <= rounds; round++)
    sums[8 * round] += sums[round * round] + sums[sums[round + 64]] + sums[5 * round + 128];
  unsigned goal = (atomicAdd(sums + 1, 1) / gridDim.x + 1) * gridDim.x;
  const volatile int *arrived = sums + 1;
  for (long long start = clock64(); *arrived < goal && clock64() - start < 1LL << 34;) {
  }
  if (!blockIdx.x)
    *sums += *arrived >= goal;
}

__global__ void roomy(int *sums, int words) {
  extern __shared__ int room[];
  room[words - 1 - threadIdx.x] = 1;
  __syncthreads();
  sums[threadIdx.x] += room[words - 1 - (threadIdx.x ^ 1)];
}

__global__ void clustered(int *sums) {
  int blocks = 0;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  sums[blockIdx.x * blockDim.x + threadIdx.x] += blocks;
}

__global__ void __cluster_dims__(2, 1, 1) paired(int *sums) {
  int blocks = 0;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  sums[blockIdx.x * blockDim.x + threadIdx.x] += blocks;
}

// Its first store may run beside the kernel before it.
__global__ void eager(int *sums) {
  sums[4096 + threadIdx.x] = 1;
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
  sums[threadIdx.x]++;
}

inline void extended() {
  int *sums = new_sums();
  cudaLaunchAttribute attributes[2] = {};
  attributes[0].id = cudaLaunchAttributePriority;
  attributes[0].val.priority = -1;
  cudaLaunchConfig_t config = {4, 64, 0, nullptr, attributes, 2};
  OK(cudaLaunchKernelEx(&config, add<0>, sums, 1)); // @extended
  cudaKernel_t handle = nullptr;
  OK(cudaGetKernel(&handle, add<1>));
  int amount = 10;
  void *arguments[] = {static_cast<void *>(&sums), &amount};
  OK(cudaLaunchKernelExC(&config, handle, arguments));
  OK(cudaLaunchKernel(handle, 4, 64, arguments));
  show(sums);
  config.blockDim = 2048;
  printf("%s\n", cudaLaunchKernelEx(&config, add<0>, sums, 1) ? "refused" : "launched");
  cudaGetLastError();

  constexpr int bytes = 200 << 10;
  OK(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  OK(cudaFuncSetAttribute(roomy, cudaFuncAttributePreferredSharedMemoryCarveout, 100));
  config = {1, 32, bytes, nullptr, nullptr, 0};
  replay(instantiate(capture([&] { OK(cudaLaunchKernelEx(&config, roomy, sums, bytes / 4)); })));
  OK(cudaLaunchKernelEx(&config, roomy, sums, bytes / 4));
  show(sums);
}

inline void unhooked() {
  int *sums = new_sums();
  add<0><<<1, 32>>>(sums, 1);
  const cudaLaunchConfig_t config = {1, 32, 0, cudaStreamPerThread, nullptr, 0};
  const Adding adding(add<0>, sums, 10);
  OK(UNHOOKED(cudaLaunchKernelExC)(&config, adding.get()->func, adding.get()->kernelParams));
  show(sums);
}

inline void cooperative() {
  int *sums = new_sums();
  void *arguments[] = {static_cast<void *>(&sums)};
  OK(cudaLaunchCooperativeKernel(together, 4, 32, arguments));
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t config = {4, 32, 0, nullptr, &attribute, 1};
  OK(cudaLaunchKernelEx(&config, together, sums));
  replay(instantiate(capture([&] { OK(cudaLaunchKernelEx(&config, together, sums)); })), 2);
  show(sums);
  config.gridDim = 100000;
  printf("%s\n", cudaGetErrorName(cudaLaunchKernelEx(&config, together, sums)));
}

// As many blocks as the device holds of the untouched kernel.
inline void filling() {
  int *sums = new_sums();
  int blocks = 0;
  int threads = 0;
  int rounds = 0;
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, roll_call));
  void *arguments[] = {static_cast<void *>(&sums), &rounds};
  OK(cudaLaunchCooperativeKernel(roll_call, blocks, threads, arguments));
  roll_call<<<blocks, threads>>>(sums, rounds);
  show(sums);
}

inline void clusters() {
  int *sums = new_sums();
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {16, 1, 1};
  cudaLaunchConfig_t config = {32, 32, 0, nullptr, &attribute, 1};
  printf("%s\n", cudaLaunchKernelEx(&config, clustered, sums) ? "refused" : "launched");
  cudaGetLastError();
  OK(cudaFuncSetAttribute(clustered, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  auto both = [&] {
    OK(cudaLaunchKernelEx(&config, clustered, sums));
    paired<<<4, 32>>>(sums);
  };
  both();
  show(sums);
  replay(instantiate(capture(both)), 2);
  show(sums);
}

inline void overlapping() {
  int *sums = new_sums();
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {1, 32, 0, nullptr, &attribute, 1};
  auto chain = [&] {
    for (int i = 0; i < 100; i++)
      OK(cudaLaunchKernelEx(&config, eager, sums));
  };
  chain();
  replay(instantiate(capture(chain)), 9);
  show(sums);
}

__device__ int crowd_sums[16][32];

__global__ void add_own(int thread) {
  crowd_sums[thread][threadIdx.x]++;
}

// Each thread's first CUDA call is a launch, and none comes before.
inline void crowd() {
  std::atomic<int> ready = 0;
  std::thread threads[16];
  for (int i = 0; i < 16; i++)
    threads[i] = std::thread([&ready, i] {
      for (ready++; ready < 16;)
        std::this_thread::yield();
      for (int launch = 0; launch < 10; launch++)
        add_own<<<1, 32>>>(i);
      OK(cudaStreamSynchronize(nullptr));
      cudaGraphExec_t executable =
          instantiate(capture([i] { add_own<<<1, 32>>>(i); }, cudaStreamCaptureModeThreadLocal));
      replay(executable, 10);
      OK(cudaStreamSynchronize(nullptr));
      OK(cudaGraphExecDestroy(executable));
    });
  for (std::thread &thread : threads)
    thread.join();
  int *sums = nullptr;
  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&sums), crowd_sums));
  show(sums + 15 * 32L);
}

inline void streams() {
  int *sums = new_sums();
  cudaStream_t all[200];
  for (cudaStream_t &stream : all)
    stream = new_stream();
  for (int round = 0; round < 5; round++)
    for (long i = 0; i < 200; i++)
      add<0><<<1, 32, 0, all[i]>>>(sums + 32 * i, 1);
  for (cudaStream_t stream : all)
    OK(cudaStreamDestroy(stream));
  show(sums);
}
