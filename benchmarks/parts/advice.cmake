foreach(set development tuned)
  file(GLOB headers CONFIGURE_DEPENDS advice/*.cuh advice/${set}/*.cuh)
  add_cuda_program(advice-${set} advice/${set}.cu GPU_ONLY DEPENDS ${headers})
endforeach()
