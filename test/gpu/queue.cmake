add_cuda_program(sharer programs/sharer.cu)
