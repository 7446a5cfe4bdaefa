// The ways onto the CPU executor, and the programs that can't take them.
// RUN: rm -rf %t && mkdir %t && cd %t && %cpu_cc -c %s -fPIC -o code.o && %cpu_cc code.o -o program
// DEFINE: %{no_gpu} = env CUDA_VISIBLE_DEVICES= WARPTALLY_OUTPUT=profile

// A program that is started by itself starts again, once, with its name and arguments.
// RUN: %{no_gpu} WARPTALLY_DEVICE=cpu WARPTALLY_CPU_THREADS=1 ./program 'a b' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RAN --implicit-check-not=warning --implicit-check-not='main of'
// RUN: %report profile | grep 'on a simulated'
// RUN: %{no_gpu} WARPTALLY_DEVICE=auto ./program 'a b' 2>&1 | FileCheck %s --check-prefixes=NOTE,RAN
// RUN: rm profile && %{no_gpu} WARPTALLY_DEVICE=cpu WARPTALLY=off ./program 'a b' | FileCheck %s --check-prefix=RAN
// RUN: test ! -e profile
// NOTE: note: no GPU can be used ({{.*}}), so kernels run on the CPU
// RAN: main of ./program a b: 42

// RUN: %{no_gpu} ./program 2>&1 | grep 'no GPU can be used.*`warptally run --device cpu`'
// RUN: %{no_gpu} WARPTALLY_DEVICE=CPU0 ./program 2>&1 | grep "WARPTALLY_DEVICE is 'CPU0', which is ignored"
// RUN: %{no_gpu} WARPTALLY_DEVICE=cpu LD_PRELOAD=/absent/libwarptally-cpu.so ./program 2>&1 \
// RUN:   | grep 'WARPTALLY_DEVICE is ignored, because libwarptally-cpu.so could not be preloaded'

// One that opens its CUDA code later has done too much to start again.
// RUN: %cpu_cc -shared code.o -o code.so
// DEFINE: %{open} = python3 -c 'import ctypes; print("begun", flush=True); \
// DEFINE:   print(ctypes.CDLL("./code.so", ctypes.RTLD_GLOBAL).answer())'
// RUN: %{no_gpu} WARPTALLY_DEVICE=cpu %{open} 2>&1 | FileCheck %s --check-prefix=LATE --implicit-check-not=begun
// LATE: begun
// LATE-NEXT: the runtime was loaded after the program had started; start the program with `warptally run --device cpu`
// RUN: %cpu -o profile %{open} | grep -x 42

// Even a profile of nothing but allocations is marked.
// RUN: %cpu -o profile ./program allocate only && %report --format json profile | jq -e .device.simulated

// RUN: %cpu_cc -no-pie -fno-pic %s -o fixed && %cpu -o profile ./fixed | grep ': 42'

// A static cudart is refused before main: by `run` if it sees the file, and else by the runtime.
// RUN: %cpu_cc --cudart=static code.o -o static
// RUN: %status 2 %cpu ./static | FileCheck %s --check-prefix=STATIC --implicit-check-not='main of'
// RUN: %status 2 %cpu -o profile env ./static | FileCheck %s --check-prefix=STATIC --implicit-check-not='main of' \
// RUN:   --implicit-check-not=+0x
// RUN: %clang %s -L$CUDA_HOME/lib64 -L$CUDA_HOME/lib -lcudart_static -ldl -lrt -o plain
// RUN: %status 2 env PATH=%t:$PATH %cpu plain | FileCheck %s --check-prefix=STATIC --implicit-check-not='main of'
// STATIC: static{{.*}}--cudart=shared

#include <cstdio>

__global__ void store(int *out) {
  *out = 42;
}

extern "C" int answer() {
  int *data = nullptr;
  int value = 0;
  cudaMalloc(&data, sizeof value);
  store<<<1, 1>>>(data);
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(data);
  return value;
}

int main(int argc, char **argv) {
  void *data = nullptr;
  if (argc > 2)
    return cudaMalloc(&data, 8) || cudaFree(data);
  printf("main of %s %s: %d\n", argv[0], argc > 1 ? argv[1] : "", answer());
}
