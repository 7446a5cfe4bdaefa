add_cuda_program(traffic programs/traffic.cu DEPENDS programs/check.cuh programs/kernel_list.cuh
                 WITH_ORACLE)
