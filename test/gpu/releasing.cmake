add_cuda_program(releasing programs/releasing.cu programs/releasing_far.cu
                 FLAGS --early-free --no-counters DEPENDS programs/check.cuh)
add_cuda_program(releasing-alone programs/releasing_alone.cu FLAGS --early-free --no-counters
                 DEPENDS programs/check.cuh)
if(EXISTS ${WARPTALLY_CUDA_ROOT}/include/cublas_v2.h)
  add_cuda_program(releasing-blas programs/releasing_blas.cu FLAGS --early-free --no-counters -lcublas
                   DEPENDS programs/check.cuh GPU_ONLY)
endif()
