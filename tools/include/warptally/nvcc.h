// What nvcc gives every CUDA file and clang does not. `warptally cc` includes it first.
//
// Each function here is a template that loses against any other of its name, so a program may
// have its own.
#ifndef WARPTALLY_NVCC_H
#define WARPTALLY_NVCC_H
#pragma clang system_header

#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// clang accepts these attributes and drops them. The plugin acts on the annotations.
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("nvvm.cluster_dim", ##__VA_ARGS__)))
#undef __maxnreg__
#define __maxnreg__(__count) __attribute__((annotate("nvvm.maxnreg", __count)))
// Without this it would be a host variable.
#undef __managed__
#define __managed__ __attribute__((unavailable("__managed__ is not supported by clang")))

// Defined any sooner, this would have <new> read before the device has a malloc.
#ifdef __WARPTALLY_EXTENDED_LAMBDA
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include <functional>
#include <utility>
#endif

// nvcc wraps such lambdas, and libraries ask in order to work around that.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#if defined(__WARPTALLY_PTXAS_FLAGS) && !defined(__CUDA_ARCH__)
// For the link of relocatable code to find.
__attribute__((used)) static const char __warptally_ptxas_flags[] = __WARPTALLY_PTXAS_FLAGS;
#endif

#ifdef __CUDA_ARCH__
// An abstract class's table of virtual functions points here.
extern "C" inline __device__ void __cxa_pure_virtual() {
  __builtin_trap();
}
#endif

#undef __ldcg
#undef __ldcs
#undef __ldcv

#if __cplusplus >= 201103L
#include "nvcc_cache_hints.h"
#include "nvcc_host_math.h"

template <class... __None> __device__ inline float __tanhf(float __x, __None...) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x));
  return __x;
}

template <class... __None> inline cudaError_t cudaThreadSynchronize(__None...) {
  return cudaDeviceSynchronize();
}
template <class... __None> inline cudaError_t cudaThreadExit(__None...) {
  return cudaDeviceReset();
}
#endif

#endif
