// Each device has its own twins, slots, peak and record. A reset of one leaves the others' memory
// alone, and does not wait for their counts.
// RUN: %fake_cc -O2 %s -o %t
// RUN: %fake FAKE_CUDA=late warptally run --quiet --exact -o %t.profile -- %t
// RUN: jq -sc 'map(select(.type == "device").index), (map(select(.type == "memory"))[-1] | del(.type))' \
// RUN:   %t.profile | FileCheck %s --check-prefix=PROFILE
// PROFILE: [0,2,1]
// PROFILE-NEXT: {"peak_bytes":6000,"device_peaks":[1000,0,5000],"unseen_frees":0}
// RUN: %report --format json %t.profile \
// RUN:   | jq -r '(.kernels[] | "\(.launches) \(.counted_launches) \(.unmeasured)"), (.findings[] | "\(.kind) \(.line)")' \
// RUN:   | FileCheck %s --implicit-check-not=leak
// CHECK: 305 305 []

#include <thread>

__global__ void step(float *out) {
  out[threadIdx.x] = 1;
}

static void launch_on(int device, int times, size_t shared_bytes = 0) {
  cudaSetDevice(device);
  for (int i = 0; i < times; i++)
    step<<<1, 32, shared_bytes>>>(nullptr);
}

int main() {
  void *memory = nullptr;
  cudaMalloc(&memory, 1000);
  launch_on(0, 1);
  cudaSetDevice(2);
  // CHECK: leak [[#@LINE+1]]
  cudaMalloc(&memory, 2000);
  launch_on(2, 1);
  cudaSetDevice(0);
  cudaDeviceReset();
  cudaMalloc(&memory, 1000);
  launch_on(0, 1);

  // An attribute belongs to one device.
  cudaSetDevice(1);
  cudaFuncSetAttribute(step, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
  launch_on(1, 2, 100000);

  std::thread threads[3];
  for (int device = 0; device < 3; device++)
    threads[device] = std::thread(launch_on, device, 100, 0);
  for (std::thread &thread : threads)
    thread.join();
  void *more = nullptr;
  cudaSetDevice(2);
  cudaMalloc(&more, 3000);
  cudaFree(more);
  cudaFree(memory);
  cudaDeviceSynchronize();
  return cudaGetLastError();
}
