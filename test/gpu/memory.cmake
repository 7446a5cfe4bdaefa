add_cuda_program(memory programs/memory.cu programs/memory_far.cu
                 DEPENDS programs/check.cuh programs/memory_faults.cuh programs/memory_model.cuh
                         programs/memory_traps.cuh programs/memory.cuh)
