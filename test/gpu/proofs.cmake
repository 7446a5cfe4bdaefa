add_cuda_program(proofs programs/proofs.cu DEPENDS programs/check.cuh programs/kernel_list.cuh WITH_ORACLE)
