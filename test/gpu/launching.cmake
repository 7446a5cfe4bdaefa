add_cuda_program(launching programs/launching.cu FLAGS -DCUDA_API_PER_THREAD_DEFAULT_STREAM
                 -Xclang -fgpu-default-stream=per-thread DEPENDS programs/check.cuh
                 programs/launching.cuh programs/launching_calls.cuh programs/launching_graphs.cuh
                 programs/launching_changes.cuh)
