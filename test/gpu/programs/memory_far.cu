#include "check.cuh"

void obtain_far(int **p, size_t bytes) {
  OK(cudaMalloc(p, bytes)); // @far
}

extern "C" void cublasStandIn(int * /*p*/) {}
extern "C" void cusparseStandInDescribe(int * /*p*/) {}
extern "C" void cusparseStandInRun(int * /*p*/) {}
