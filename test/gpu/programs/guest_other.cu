// A second file for guest.cu, with a static kernel of the same name as one there.
#include <dlfcn.h>

static __global__ void step(float *data) {
  data[8 * (blockIdx.x * blockDim.x + threadIdx.x)] = 2;
}

void launch_namesake(float *data) {
  step<<<4, 64>>>(data);
}

void free_without_hooks(void *data) {
  reinterpret_cast<cudaError_t (*)(void *)>(dlsym(RTLD_DEFAULT, "cudaFree"))(data);
}
