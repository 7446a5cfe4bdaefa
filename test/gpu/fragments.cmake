add_cuda_program(fragments programs/fragments.cu DEPENDS programs/check.cuh programs/kernel_list.cuh)
