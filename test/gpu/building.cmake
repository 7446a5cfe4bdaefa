set(building programs/building.cu DEPENDS programs/check.cuh)
add_cuda_program(building-static ${building} CUDART static)
add_cuda_program(building-rdc ${building} FLAGS -rdc=true)
add_cuda_program(building-no-counters ${building} FLAGS --no-counters)
