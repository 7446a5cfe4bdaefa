// Failed, captured and cooperative launches, attributes, and launches from many threads.
// RUN: %fake_cc -O2 %s -o %t
// RUN: %fake warptally run --quiet --exact -o %t.profile -- %t 2>&1 | FileCheck %s --check-prefix=OUT
// RUN: %report --format json %t.profile | jq -r '.kernels | sort_by(.name)[] \
// RUN:   | "\(.name) \(.launches) \(.counted_launches) at \([.launched_at[].line]) \([.unmeasured[].reason])"' \
// RUN:   | FileCheck %s

#include <cstdio>
#include <thread>

template <int N> __global__ void kernel(float *out) {
  out[threadIdx.x] = N;
}

__device__ __noinline__ int depth(int n) { // NOLINT(misc-no-recursion)
  return n < 2 ? n : depth(n - 1) * depth(n - 2) + 1;
}

__global__ void recursive(int *out) {
  *out = depth(*out);
}

int main() {
  // OUT: warning: CUDA refused to launch kernel<0> at {{.*}}launches.cu:[[#@LINE+1]]
  kernel<0><<<1, 2048>>>(nullptr);
  void (*through_pointer)(float *) = kernel<1>;
  // CHECK-NOT: kernel<0>
  // CHECK: kernel<1> 1 1 at [[[#@LINE+1]]] []
  through_pointer<<<1, 32>>>(nullptr);
  if (cudaGetLastError() != cudaErrorInvalidConfiguration)
    return 1;

  cudaFuncSetAttribute(kernel<2>, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
  // CHECK: kernel<2> 1 1 at [[[#@LINE+1]]] []
  kernel<2><<<1, 32, 100000>>>(nullptr);

  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);
  // CHECK: kernel<3> 0 0 at [] ["put in a conditional node, or in a graph that was not seen
  kernel<3><<<1, 32>>>(nullptr);
  cudaStreamEndCapture(nullptr, nullptr);

  float *nowhere = nullptr;
  void *arguments[] = {static_cast<void *>(&nowhere)};
  // The device holds 32 blocks of a kernel, and 16 of a twin.
  for (int blocks : {16, 17})
    // CHECK: kernel<4> 2 1 at [[[#@LINE+1]]] ["its blocks may wait for one another
    cudaLaunchCooperativeKernel(kernel<4>, blocks, 32, arguments);
  // CHECK: kernel<5> 1 1 at [[[#@LINE+1]]] []
  cudaLaunchKernel(kernel<5>, 2, 32, arguments);

  std::thread threads[4];
  for (std::thread &thread : threads)
    thread = std::thread([] {
      for (int i = 0; i < 500; i++)
        // CHECK: kernel<6> 2000 2000 at [[[#@LINE+1]]] []
        kernel<6><<<1, 32>>>(nullptr);
    });
  for (std::thread &thread : threads)
    thread.join();

  auto launch_inner = [] {
    // CHECK: kernel<7> 1 1 at [[[#@LINE+1]]] []
    kernel<7><<<1, 32>>>(nullptr);
    return nullptr;
  };
  // CHECK: kernel<8> 1 1 at [[[#@LINE+1]]] []
  kernel<8><<<1, 32>>>(launch_inner());

  // Every twin has a larger frame than its kernel.
  // CHECK: recursive 1 0 at [[[#@LINE+1]]] ["it may recurse, and its probes need more stack"
  recursive<<<1, 32>>>(nullptr);
  return cudaGetLastError();
}
