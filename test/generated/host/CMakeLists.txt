# Random host programs for test/gpu/early-generated.test.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(generate-host ${sources})
set_target_properties(generate-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(harness STATIC support/main.c support/elsewhere.c)
target_include_directories(harness SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
target_compile_options(harness PRIVATE -fexceptions) # Callbacks throw through it.

file(GLOB headers CONFIGURE_DEPENDS support/*.h support/*.cuh)
# add_host_programs(NAME FIRST-SEED COUNT FLAGS...)
function(add_host_programs name first count)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  add_custom_command(OUTPUT ${source} COMMAND generate-host ${first} ${count} > ${source}
                     DEPENDS generate-host VERBATIM)
  add_cuda_program(early-generated-${name} ${source} DEPENDS ${headers} harness
                   FLAGS --early-free --no-counters -w -isystem ${CMAKE_CURRENT_SOURCE_DIR}/support
                         -Wl,--whole-archive,$<TARGET_FILE:harness>,--no-whole-archive ${ARGN})
endfunction()

add_host_programs(O0 1 40 -Xarch_host -O0)
add_host_programs(O2 41 20 -Xarch_host -O2)
add_host_programs(broken 1 40 -Xarch_host -O0 -mllvm=-warptally-break-rule=kernel)
