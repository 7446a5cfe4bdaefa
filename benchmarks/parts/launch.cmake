add_cuda_program(empty empty.cu WITH_PLAIN)
