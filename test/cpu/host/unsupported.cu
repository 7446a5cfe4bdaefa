// A call that the executor lacks stops the run, with its name and the user's line.
// RUN: %cpu_cc %s -o %t %build/lib/libwarptally-cpu.so
// RUN: %status 2 %cpu --quiet -o %t.profile %t texture | FileCheck %s --check-prefixes=CHECK,TEXTURE
// RUN: %status 2 %preload WARPTALLY=off %t header | FileCheck %s --check-prefixes=CHECK,HEADER
// RUN: %status 2 %preload WARPTALLY=off %t driver | FileCheck %s --check-prefixes=CHECK,DRIVER
// RUN: %status 2 %preload WARPTALLY=off %t cluster | FileCheck %s --check-prefixes=CHECK,CLUSTER

// Without line tables the place is the function.
// RUN: llvm-strip --strip-debug %t -o %t.stripped
// RUN: %status 2 %preload WARPTALLY=off %t.stripped texture | FileCheck %s --check-prefix=STRIPPED
// STRIPPED: warptally: main+0x{{[0-9a-f]+}}: cudaCreateTextureObject is not supported

// CHECK: before
// CHECK-NOT: after

#include <cstdio>
#include <cuda.h>

__global__ void idle() {}

int main(int, char **argv) {
  puts("before");
  cudaTextureObject_t texture = 0;
  char **addresses = nullptr;
  cudaLaunchAttribute cluster = {.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {2, 1, 0, nullptr, &cluster, 1};
  switch (argv[1][0]) {
  case 't':
    // TEXTURE: unsupported.cu:[[#@LINE+1]]: cudaCreateTextureObject is not supported on the CPU
    cudaCreateTextureObject(&texture, nullptr, nullptr, nullptr);
    break;
  case 'h':
    // HEADER: unsupported.cu:[[#@LINE+1]]: cudaMemcpyBatchAsync is not supported
    cudaMemcpyBatchAsync(addresses, addresses, nullptr, 0, cudaMemcpyAttributes{}, nullptr);
    break;
  case 'd':
    // DRIVER: unsupported.cu:[[#@LINE+1]]: cuInit (the driver API) is not supported
    cuInit(0);
    break;
  default:
    // CLUSTER: unsupported.cu:[[#@LINE+1]]: a launch in clusters is not supported
    cudaLaunchKernelEx(&config, idle);
  }
  puts("after");
}
