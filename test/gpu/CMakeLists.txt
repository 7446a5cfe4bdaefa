set(example ../../tools/example)
add_cuda_program(patterns truth/patterns.cu WITH_ORACLE)
add_cuda_program(patterns-sm_75 truth/patterns.cu ARCH sm_75)
add_cuda_program(wide programs/wide.cu DEPENDS programs/check.cuh WITH_ORACLE)
add_cuda_program(constructs programs/constructs.cu DEPENDS programs/check.cuh WITH_PLAIN WITH_ORACLE)
add_cuda_program(constructs-rdc programs/constructs.cu FLAGS -fgpu-rdc
                 DEPENDS programs/check.cuh WITH_PLAIN)
add_cuda_program(constructs-static programs/constructs.cu CUDART static
                 FLAGS -O2 -DCUDA_API_PER_THREAD_DEFAULT_STREAM -Xclang -fgpu-default-stream=per-thread
                 DEPENDS programs/check.cuh WITH_PLAIN)
add_cuda_program(guest programs/guest.cu programs/guest_other.cu DEPENDS programs/check.cuh WITH_PLAIN)
file(GLOB instruction_headers programs/instructions_*.cuh)
set(instructions programs/instructions.cu DEPENDS programs/check.cuh ${instruction_headers})
add_cuda_program(instructions ${instructions} FLAGS ${WT_NO_MACHINE_CODE})
add_cuda_program(instructions-gpu ${instructions} GPU_ONLY)
add_cuda_program(host programs/host_device.cu programs/host_graphs.cu programs/host_memory.cu
                 programs/host_streams.cu DEPENDS programs/check.cuh programs/host.cuh)
set(outcomes programs/check.cuh programs/outcomes.cuh)
add_cuda_program(waiting programs/waiting.cu DEPENDS ${outcomes})
set(recursive -Xcuda-ptxas --suppress-stack-size-warning)
add_cuda_program(calling programs/calling.cu FLAGS ${recursive} DEPENDS ${outcomes})
add_cuda_program(calling-unoptimized programs/calling.cu FLAGS -O0 -w ${recursive}
                 DEPENDS ${outcomes})
add_cuda_program(photo-unoptimized ${example}/photo.cu FLAGS -O0 -g0 -w -DFRAMES=2)
add_cuda_program(photo ${example}/photo.cu DEPENDS ${example}/photo_support.cuh)
add_cuda_program(photo_fixed ${example}/photo_fixed.cu DEPENDS ${example}/photo_support.cuh)

file(GLOB tests CONFIGURE_DEPENDS *.test)
foreach(test ${tests})
  cmake_path(GET test STEM name)
  include(${name}.cmake OPTIONAL) # Programs that only this test uses.
  foreach(device gpu cpu)
    add_test(NAME ${device}-${name} COMMAND ${test} ${PROJECT_BINARY_DIR})
    set_tests_properties(${device}-${name} PROPERTIES ENVIRONMENT WARPTALLY_DEVICE=${device}
                         SKIP_RETURN_CODE 77)
  endforeach()
  set_tests_properties(gpu-${name} PROPERTIES RESOURCE_LOCK gpu)
endforeach()

# One folder with all that a GPU node needs, which is nothing but the driver, bash and awk.
set(pack ${PROJECT_BINARY_DIR}/gpu-pack)
set(copy ${CMAKE_COMMAND} -E copy)
cmake_path(GET WT_CUPTI PARENT_PATH cupti_folder)
add_custom_target(gpu-pack
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${pack}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_BINARY_DIR}/programs ${pack}/programs
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR} ${pack}/test
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/tools/example ${pack}/example
  COMMAND ${CMAKE_COMMAND} -E rename ${pack}/test/run-pack ${pack}/run
  COMMAND ${copy} $<TARGET_FILE:warptally> ${pack}/bin/warptally
  COMMAND ${copy} $<TARGET_FILE:wt_runtime> ${pack}/lib/libwarptally.so
  COMMAND ${copy} $<TARGET_FILE:wt_early> ${pack}/lib/libwarptally-early.so
  COMMAND ${copy} $<TARGET_FILE:wt_warden> ${pack}/lib/libwarptally-queue.so
  COMMAND ${copy} $<TARGET_FILE:wt_cpu_stand_in> ${pack}/lib/libwarptally-cpu.so
  COMMAND ${copy} ${WT_CUDART} ${pack}/lib/libcudart.so.13
  COMMAND ${copy} ${WT_CUPTI} ${pack}/lib/libcupti.so.13
  COMMAND ${copy} ${cupti_folder}/libnvperf_host.so ${cupti_folder}/libnvperf_target.so ${pack}/lib
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/benchmarks ${pack}/benchmarks
  VERBATIM)
add_dependencies(gpu-pack cuda-programs gpu-programs)
