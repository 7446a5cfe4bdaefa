// How bad accesses and stopped runs reach the report.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s faults.cu && %cpu_cc faults.cu -o whole
// RUN: %cpu_cc -fgpu-rdc faults.cu -o linked

// Counted and untouched launches add up, and the line is the user's even inside a library's
// function.
// RUN: for program in whole linked; do %cpu -o profile ./$program reads 2>&1 \
// RUN:   | FileCheck %s --check-prefix=READS --implicit-check-not=CUPTI || exit 1; done
// RUN: %cpu --exact -o profile ./whole reads 2>&1 | grep 'faults.cu:.*: out of bounds: 40 reads'
// RUN: %cpu --quiet -o profile ./whole reads 2>&1 | FileCheck %s --check-prefix=QUIET
// RUN: %cpu --kernel none -o profile ./whole reads 2>&1 | FileCheck %s --check-prefix=UNCOUNTED
// RUN: env WARPTALLY_DEVICE=cpu WARPTALLY_QUIET=1 ./whole reads 2>&1 | grep 'warning: a kernel read out of bounds'

// A program that dies on the spot still leaves its finding.
// RUN: for queue in eager deferred; do ulimit -c 0; %status 134 %cpu --cpu-queue $queue -o profile ./whole write \
// RUN:   | FileCheck %s --check-prefix=WRITE || exit 1; done

// The executor's own messages name a file briefly, if it is under the working directory.
// RUN: %status 134 %cpu --quiet -o profile ./whole write | grep '^warptally: faults.cu:[0-9]*: scatter'
// RUN: mkdir fau && (cd fau && %status 134 %cpu --quiet -o profile ../whole write) \
// RUN:   | grep '^warptally: /.*/faults.cu:[0-9]*: scatter'

// A stopped run keeps its counts, and has no leaks.
// RUN: for queue in eager deferred; do %status 2 %cpu --cpu-queue $queue -o profile ./whole stop \
// RUN:   && %report profile | FileCheck %s --check-prefix=STOP --implicit-check-not=leak: --implicit-check-not='cut short' \
// RUN:   || exit 1; done

#include <cstdlib>
#include <cstring>

// UNCOUNTED: {{^}}faults.cu:{{[0-9]+}}: out of bounds: at least 160 reads
// UNCOUNTED-NEXT: | out[threadIdx.x] =

// READS: on a simulated
// READS: kernel launches counted
// QUIET: warning: faults.cu:[[#@LINE+8]]: in kernel gather: out of bounds: at least 160 reads
__global__ void gather(int *out, const int *in) {
  // READS: In kernel gather:
  // READS-NEXT: {{^}}faults.cu:[[#@LINE+5]]: out of bounds: at least 160 reads strayed
  // READS-NEXT: out[threadIdx.x] = in[threadIdx.x + 4];
  // READS-NEXT: = the first: read of 4 bytes{{.*}}, by thread (28,0,0)
  // READS-NEXT: = check the index
  // READS: {{^}}faults.cu:[[#@LINE+2]]: out of bounds: at least {{[0-9]+}} reads strayed
  out[threadIdx.x] = in[threadIdx.x + 4];
  out[threadIdx.x + 32] = __ldg(in + threadIdx.x + 1);
}

__global__ void scatter(int *out) {
  // WRITE: In kernel scatter:
  // WRITE-NEXT: {{^}}faults.cu:[[#@LINE+1]]: out of bounds: a write strayed, and the launch failed
  atomicAdd(out + 64 + threadIdx.x, 1);
}

__global__ void fill(int *out) {
  out[threadIdx.x] = 1;
}

__global__ void unsupported() {
  // STOP: warning: the CPU executor stopped the program
  // STOP: warning: faults.cu:[[#@LINE+2]]: in kernel unsupported: {{.*}}barrier.cluster
  // STOP: fill 1 1
  asm volatile("barrier.cluster.arrive;");
}

int main(int /*argc*/, char **argv) {
  int *in = nullptr;
  int *out = nullptr;
  cudaMalloc(&in, 32 * sizeof(int));
  cudaMalloc(&out, 64 * sizeof(int));
  fill<<<1, 32>>>(in);
  if (!strcmp(argv[1], "reads"))
    for (int i = 0; i < 40; i++)
      gather<<<1, 32>>>(out, in);
  else if (!strcmp(argv[1], "write"))
    scatter<<<1, 32>>>(out);
  else
    unsupported<<<1, 32>>>();
  if (cudaDeviceSynchronize())
    abort();
  cudaFree(in);
  cudaFree(out);
}
