# Random host programs for test/gpu/early-generated.test.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(generate-host ${sources})
set_target_properties(generate-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(library harness elsewhere)
  add_library(${library} STATIC support/${library}.c)
  target_include_directories(${library} SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
  target_compile_options(${library} PRIVATE -fexceptions) # Callbacks throw through it.
  set(link_${library} -Wl,--whole-archive,$<TARGET_FILE:${library}>,--no-whole-archive)
endforeach()

file(GLOB support_files CONFIGURE_DEPENDS support/*)
# add_host_programs(NAME FIRST-SEED COUNT FLAGS...)
function(add_host_programs name first count)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  add_custom_command(OUTPUT ${source} COMMAND generate-host ${first} ${count} > ${source}
                     DEPENDS generate-host VERBATIM)
  add_cuda_program(early-generated-${name} ${source} DEPENDS ${support_files} harness elsewhere
                   FLAGS --early-free --no-counters -w -isystem ${CMAKE_CURRENT_SOURCE_DIR}/support
                         ${link_harness} ${ARGN})
endfunction()

# Where the plugin sees the other file too, buffers can be lent to it.
add_host_programs(O0 1 30 -Xarch_host -O0 ${link_elsewhere})
add_host_programs(O2 31 20 -Xarch_host -O2 -fexceptions ${CMAKE_CURRENT_SOURCE_DIR}/support/elsewhere.c)
add_host_programs(broken 1 30 -Xarch_host -O0 ${link_elsewhere} -mllvm=-warptally-break-rule=kernel)
