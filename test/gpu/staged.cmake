add_cuda_program(staged programs/staged.cu FLAGS --early-free --no-counters)
add_cuda_program(staged-as-written programs/staged.cu FLAGS --no-counters)
