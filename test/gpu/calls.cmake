add_cuda_program(calls programs/calls.cu programs/calls_far.cu DEPENDS programs/check.cuh
                 FLAGS -fgpu-rdc -foffload-lto -Xnvlink --suppress-stack-size-warning WITH_ORACLE)
