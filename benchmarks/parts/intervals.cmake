add_cuda_program(varying varying.cu WITH_PLAIN)
