// The stub takes the place of cuBLAS's own function, although that has a version.
// REQUIRES: cublas
// RUN: %plain_cc %s -lcublas -o %t
// RUN: %status 2 %preload %t | FileCheck %s

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

int main() {
  cublasHandle_t handle = nullptr;
  // CHECK: cublas.cu:[[#@LINE+1]]: cublasCreate_v2 (cuBLAS) is not supported on the CPU executor
  return cublasCreate(&handle);
}
#endif
