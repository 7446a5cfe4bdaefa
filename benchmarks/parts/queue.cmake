add_cuda_program(stages stages.cu FLAGS --early-free --no-counters GPU_ONLY)
