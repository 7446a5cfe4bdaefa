// A job for the stand-in node. It finds the driver as cudart does, and then follows its arguments:
//
//   +N -I        allocate N MiB; free the Ith buffer, from 0
//   kN           allocate N buffers of 1 KiB
//   gN           have the driver take N MiB with no allocation
//   sN           sleep N milliseconds
//   tFILE wFILE  create the file; wait until it is there
//   c d          create the context; destroy it
#include <cuda.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *driver;
static __typeof__(cuMemAlloc) *allocate;

#define SYMBOL(name) #name
#define CALL(name, ...) ((__typeof__(name) *)dlsym(driver, SYMBOL(name)))(__VA_ARGS__)

static CUresult follow(char kind, const char *rest) {
  static CUdeviceptr buffers[64];
  static size_t count;
  static CUcontext context;
  size_t number = strtoul(rest, NULL, 10);
  CUresult result = CUDA_SUCCESS;
  switch (kind) {
  case 'c':
    return CALL(cuCtxCreate, &context, NULL, 0, 0);
  case 'd':
    return CALL(cuCtxDestroy, context);
  case '+':
    return allocate(&buffers[count++], number << 20);
  case '-':
    return CALL(cuMemFree, buffers[number]);
  case 'g':
    return CALL(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, number);
  case 'k':
    while (number-- && !result)
      result = allocate(&(CUdeviceptr){0}, 1024);
    return result;
  case 's':
    usleep(1000 * number);
    return CUDA_SUCCESS;
  case 't':
    close(creat(rest, 0600));
    return CUDA_SUCCESS;
  default:
    while (access(rest, F_OK))
      usleep(1000);
    return CUDA_SUCCESS;
  }
}

int main(int count, char **steps) {
  driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver || CALL(cuInit, 0) ||
      CALL(cuGetProcAddress, "cuMemAlloc", (void **)&allocate, CUDA_VERSION, 0, NULL))
    return 2;
  for (int i = 1; i < count; i++) {
    CUresult result = follow(*steps[i], steps[i] + 1);
    if (result) {
      printf("%s gave error %d\n", steps[i], result);
      return 1;
    }
  }
}
