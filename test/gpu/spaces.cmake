add_cuda_program(spaces programs/spaces.cu DEPENDS programs/check.cuh WITH_PLAIN WITH_ORACLE)
