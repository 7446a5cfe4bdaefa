# Random kernels for test/gpu/generated.test, in several programs so that they compile side by side.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(generate ${sources})
target_link_libraries(generate PRIVATE m)
set_target_properties(generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(WARPTALLY_GENERATED nested-1 nested-2 unstructured-3 affine-4
    CACHE STRING "Programs of 100 random kernels, each as KIND-SEED")
set(programs ${PROJECT_BINARY_DIR}/programs)
set(flags -iquote ${CMAKE_CURRENT_SOURCE_DIR} -fno-strict-aliasing)
set(headers arithmetic.h dialect.cuh on_device.cuh ../gpu/programs/check.cuh)
set(for_cpu ${flags} ${WT_NO_MACHINE_CODE})
foreach(choice ${WARPTALLY_GENERATED})
  set(name generated-${choice})
  string(REPLACE "-" ";" kind_and_seed ${choice})
  set(source ${programs}/${name}.cu)
  add_custom_command(OUTPUT ${source} ${programs}/${name}.counts
                     COMMAND generate ${kind_and_seed} 100 ${programs}/${name}
                     DEPENDS generate VERBATIM)

  add_executable(${name}-host ${source})
  set_source_files_properties(${source} PROPERTIES LANGUAGE CXX)
  target_compile_options(${name}-host PRIVATE ${flags} -O0 -w)
  set_target_properties(${name}-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${programs}
                        EXPORT_COMPILE_COMMANDS OFF)

  add_cuda_program(${name} ${source} FLAGS ${for_cpu} DEPENDS ${headers})
  add_cuda_program(${name}-oracle ${source} FLAGS ${for_cpu} --probe-all DEPENDS ${headers})
  add_cuda_program(${name}-gpu ${source} FLAGS ${flags} DEPENDS ${headers} GPU_ONLY)
  add_cuda_program(${name}-gpu-oracle ${source} FLAGS ${flags} --probe-all DEPENDS ${headers} GPU_ONLY)
  foreach(kind "" -oracle -gpu -gpu-oracle)
    add_dependencies(program-${name}${kind} ${name}-host)
  endforeach()
endforeach()

add_subdirectory(host)
