// What `warptally cc` builds and only a GPU runs: the static cudart, __cluster_dims__, and under
// -rdc a launch from the device.
#include "check.cuh"

__device__ int cells[64];

__global__ void early() {
  cells[threadIdx.x] = 5; // @early
}

static cudaError_t launch_early() noexcept {
  early<<<1, 32>>>();
  return cudaGetLastError();
}
static const cudaError_t early_status = launch_early();

__global__ void __cluster_dims__(2) clustered() {
  int blocks = 0;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  cells[threadIdx.x * 2] = blocks; // @clustered
}

#ifdef __CUDACC_RDC__
__global__ void child() {
  cells[0] = 7;
}

__global__ void parent() {
  child<<<1, 1>>>();
}
#endif

static int first_cell() {
  int cell = 0;
  OK(cudaMemcpyFromSymbol(&cell, cells, sizeof cell));
  return cell;
}

int main() {
  OK(early_status);
  printf("early %d\n", first_cell());
  clustered<<<4, 32>>>();
  printf("cluster of %d\n", first_cell());
#ifdef __CUDACC_RDC__
  parent<<<1, 1>>>();
  printf("child %d\n", first_cell());
#endif
}
