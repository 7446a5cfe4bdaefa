add_cuda_program(ranges programs/ranges.cu DEPENDS programs/check.cuh)
