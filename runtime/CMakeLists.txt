# What the runtime and the command both use.
add_library(wt_support STATIC
  profile/path.c
  support/cpu_settings.c
  support/cuda_libraries.c
  support/gpu.c
  support/json_string.c
  support/preload.c
  support/spelling.c)
target_include_directories(wt_support PUBLIC .)
target_include_directories(wt_support SYSTEM PUBLIC ${WT_CUDA_INCLUDES})
target_link_libraries(wt_support PUBLIC ${CMAKE_DL_LIBS})

add_library(wt_runtime SHARED
  backend/context.c
  backend/driver.c
  backend/simulation.c
  cupti/activity.c
  cupti/times.c
  hooks/calls.c
  hooks/sites.c
  launch/kernels.c
  launch/launch.c
  launch/registry.c
  launch/sampling.c
  launch/slots.c
  launch/table.c
  launch/twin.c
  memory/allocations.c
  profile/writer.c
  session/guest.c
  session/incidents.c
  session/session.c
  session/settings.c)
set_target_properties(wt_runtime PROPERTIES OUTPUT_NAME warptally)
target_link_libraries(wt_runtime PRIVATE wt_support pthread)
# CUPTI and the exit handler call into the library until the process ends, whoever closes it.
target_link_options(wt_runtime PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
install(TARGETS wt_runtime LIBRARY DESTINATION lib)
add_subdirectory(cpu)
