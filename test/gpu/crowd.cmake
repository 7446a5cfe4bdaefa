add_cuda_program(crowd programs/crowd.cu DEPENDS programs/check.cuh GPU_ONLY)
add_cuda_program(crowd-foreign programs/crowd.cu FLAGS --no-counters CUDART static DEPENDS programs/check.cuh GPU_ONLY)
