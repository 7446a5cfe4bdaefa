// Ordinary and mistaken calls of CUDA's runtime. The argument picks a part.
#include "host.cuh"

#include <sys/wait.h>
#include <unistd.h>

// Not every toolkit has their header.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

__global__ void idle() {}

__global__ void __launch_bounds__(128) bounded(int *value) {
  __shared__ volatile int tile[1024];
  tile[threadIdx.x] = 1;
  *value = tile[0];
}

__global__ void say(int number) {
  printf("kernel %d\n", number);
}

static int attribute(cudaDeviceAttr which) {
  int value = 0;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

// NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): bad values are the point.
static void device() {
  cudaDeviceProp properties;
  int number = 0;
  size_t size = 0;
  size_t total = 0;
  unsigned flags = 0;
  TRY(cudaGetDeviceProperties(&properties, 99));
  TRY(cudaGetDeviceProperties(&properties, 0));
  SHOW(properties.warpSize);
  SHOW(properties.sharedMemPerBlock);
  SHOW(properties.maxGridSize[1]);
  SHOW(properties.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
  TRY(cudaDeviceGetAttribute(&number, static_cast<cudaDeviceAttr>(9999), 0));
  TRY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, -1));
  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaSetDevice(99));
  TRY(cudaSetDeviceFlags(0x1000));
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  TRY(cudaGetDeviceFlags(&flags));
  SHOW(flags);
  TRY(cudaDeviceCanAccessPeer(&number, 0, 0));
  SHOW(number);
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaMemGetInfo(&size, &total));
  SHOW(size <= total && total == properties.totalGlobalMem);
  TRY(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  SHOW(size);
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  TRY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  SHOW(size);
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  TRY(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1));
  TRY(cudaDeviceGetLimit(&size, cudaLimitDevRuntimeSyncDepth));
  TRY(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  TRY(cudaProfilerStart());
  TRY(cudaProfilerStop());
  puts(cudaGetErrorString(cudaErrorMemoryAllocation));
  puts(cudaGetErrorName(static_cast<cudaError_t>(12345)));
}
// NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)

static void functions(int *value) {
  cudaFuncAttributes is;
  TRY(cudaFuncGetAttributes(&is, bounded));
  SHOW(is.maxThreadsPerBlock);
  SHOW(is.sharedSizeBytes);
  SHOW(is.maxDynamicSharedSizeBytes);
  SHOW(is.preferredShmemCarveout);
  TRY(cudaFuncGetAttributes(&is, device));
  TRY(cudaFuncGetAttributes(&is, static_cast<const void *>(nullptr)));
  const int most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - 4096;
  LAUNCH(bounded<<<1, 32, 44 << 10>>>(value));
  LAUNCH(bounded<<<1, 32, (44 << 10) + 1>>>(value));
  TRY(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1));
  TRY(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  LAUNCH(bounded<<<1, 32, most>>>(value));
  TRY(cudaFuncSetAttribute(bounded, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  TRY(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));

  int blocks = 0;
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, most));
  SHOW(blocks);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 2048, 0));
  SHOW(blocks);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 0, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 256, 0));
  SHOW(blocks * 256 == attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
  int more = -1;
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&more, bounded, 256, 0));
  SHOW(more == 0);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&more, idle, 32, 50 << 10));
  SHOW(more);
  blocks *= attribute(cudaDevAttrMultiProcessorCount);
  size_t bytes = 0;
  TRY(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, idle, 1, 32));
  SHOW(bytes);
  TRY(cudaLaunchCooperativeKernel(idle, blocks + 1, 256, nullptr));
  TRY(cudaLaunchCooperativeKernel(idle, 2, 256, nullptr));
}

static void launches() {
  int *value = new_value();
  LAUNCH(idle<<<1, 1025>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<1, dim3(32, 32, 2)>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<0, 1>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(idle<<<1U << 31, 1>>>());
  LAUNCH(idle<<<dim3(2, 3, 4), dim3(4, 4, 64)>>>());
  LAUNCH(bounded<<<1, 129>>>(value));
  TRY(cudaLaunchKernel(device, 1, 1, nullptr));
  TRY(cudaLaunchKernel(bounded, 1, 1, nullptr));
  append(value, 1);
  cudaLaunchAttribute overlap = {.id = cudaLaunchAttributePriority};
  const cudaLaunchConfig_t config = {1, 1, 0, nullptr, &overlap, 1};
  TRY(cudaLaunchKernelEx(&config, scale_and_add<10>, value, 2));
  SHOW(take(value));
  functions(value);
}

static void printing() {
  int *value = new_value();
  int host = 0;
  say<<<1, 1>>>(1);
  puts("launched");
  TRY(cudaDeviceSynchronize());
  say<<<1, 1>>>(2);
  TRY(cudaMemcpy(&host, value, 4, cudaMemcpyDeviceToHost));
  say<<<1, 1>>>(3);
  TRY(cudaStreamSynchronize(nullptr));
  say<<<1, 1>>>(4);
  TRY(cudaDeviceReset());
}

static void fault() {
  int *value = new_value();
  cudaStream_t stream = new_stream();
  cudaEvent_t event = new_event();
  int number = 0;
  LAUNCH(append(nullptr, 1));
  TRY(cudaDeviceSynchronize());
  TRY(cudaPeekAtLastError());
  TRY(cudaGetDevice(&number));
  TRY(cudaSetDevice(0));
  TRY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  TRY(cudaMemcpy(&number, value, 4, cudaMemcpyDeviceToHost));
  TRY(cudaStreamQuery(stream));
  TRY(cudaEventRecord(event));
  LAUNCH(append(value, 1));
  TRY(cudaFree(value));
  TRY(cudaMalloc(&value, 4));
  TRY(cudaDeviceReset());
}

static void forking() {
  int *value = new_value();
  append(value, 5);
  fflush(stdout);
  if (!fork()) {
    TRY(cudaMalloc(&value, 4));
    exit(0);
  }
  int status = -1;
  wait(&status);
  SHOW(status);
  SHOW(take(value));
}

int main(int argc, char **argv) {
  const std::pair<const char *, void (*)()> parts[] = {
      {"device", device},     {"launches", launches}, {"printing", printing},
      {"fault", fault},       {"forking", forking},   {"allocations", allocations},
      {"pools", pools},       {"copies", copies},     {"boxes", boxes},
      {"symbols", symbols},   {"streams", streams},   {"waiting", waiting},
      {"spinning", spinning}, {"captures", captures}, {"graphs", graphs}};
  for (const auto &[name, run] : parts) {
    if (argc == 1)
      puts(name);
    else if (!strcmp(argv[1], name))
      run();
  }
}
