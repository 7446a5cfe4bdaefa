add_cuda_program(warps programs/warps.cu DEPENDS programs/check.cuh WITH_ORACLE)
