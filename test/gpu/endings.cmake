add_cuda_program(endings programs/endings.cu DEPENDS programs/check.cuh programs/endings_signals.cuh
                 programs/endings_children.cuh)
