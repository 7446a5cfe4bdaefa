add_cuda_program(kernels kernels.cu DEPENDS kernels.cuh WITH_PLAIN)
