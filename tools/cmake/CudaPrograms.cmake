# The CUDA programs of the GPU tests and the benchmarks, built into programs/ of the build tree.

set(WARPTALLY_GPU_ARCH sm_90 CACHE STRING "The GPU that tests and benchmarks are built for")
find_library(WT_CUDART cudart PATHS ${WARPTALLY_CUDA_ROOT} PATH_SUFFIXES lib64 lib
             NO_DEFAULT_PATH REQUIRED)
find_library(WT_CUPTI cupti PATHS ${WARPTALLY_CUDA_ROOT} PATH_SUFFIXES lib64 lib extras/CUPTI/lib64
             NO_DEFAULT_PATH REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
add_custom_target(cuda-programs ALL)
add_custom_target(gpu-programs)

# The toolkit or clang may have changed since the headers were precompiled.
set(WT_PRECOMPILED ${PROJECT_BINARY_DIR}/test/precompiled)
file(REMOVE_RECURSE ${WT_PRECOMPILED})
file(WRITE ${WT_PRECOMPILED}/empty.cu "")
execute_process(COMMAND ${WT_CLANG} --version OUTPUT_FILE ${WT_PRECOMPILED}/version)
set(WT_TEST_CLANG ${WT_PRECOMPILED}/clang++)
configure_file(test/support/precompiling-clang.in ${WT_TEST_CLANG} @ONLY)

# Flags for a large program that only the CPU runs, and that has a kernel of this name. Machine code
# would take most of the time. ptxas still reads all of the PTX.
set(WT_NO_MACHINE_CODE -Xcuda-ptxas --entry=never_launched)

# add_cuda_program(NAME SOURCES... [ARCH arch] [CUDART kind] [FLAGS flags...] [DEPENDS headers...]
#                  [WITH_PLAIN | PLAIN_ONLY] [WITH_ORACLE] [GPU_ONLY])
# Builds NAME with `warptally cc` and, on request, NAME-plain with clang alone and NAME-oracle with
# --probe-all. On a machine with no GPU, one that is GPU_ONLY is built only for the pack.
function(add_cuda_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WITH_PLAIN;PLAIN_ONLY;WITH_ORACLE;GPU_ONLY" "ARCH;CUDART"
                        "FLAGS;DEPENDS")
  if(NOT arg_ARCH)
    set(arg_ARCH ${WARPTALLY_GPU_ARCH})
  endif()
  if(NOT arg_CUDART)
    set(arg_CUDART shared)
  endif()
  set(program ${PROJECT_BINARY_DIR}/programs/${name})
  # Compiled in their own folder, so that reports name the sources briefly and hold no local path.
  list(GET arg_UNPARSED_ARGUMENTS 0 first)
  cmake_path(ABSOLUTE_PATH first)
  cmake_path(GET first PARENT_PATH folder)
  list(TRANSFORM arg_UNPARSED_ARGUMENTS REPLACE ".*/" "" OUTPUT_VARIABLE sources)
  set(flags -O3 -gline-tables-only --cuda-gpu-arch=${arg_ARCH} --cuda-path=${WARPTALLY_CUDA_ROOT}
            -ffile-compilation-dir=. "-Wl,-rpath,$ORIGIN/../lib" ${arg_FLAGS})
  set(cc ${CMAKE_COMMAND} -E env WARPTALLY_CLANG=${WT_TEST_CLANG} $<TARGET_FILE:warptally> cc
         --cudart=${arg_CUDART} ${flags} ${sources})
  set(inputs ${arg_UNPARSED_ARGUMENTS} ${arg_DEPENDS})
  set(outputs)
  if(NOT arg_PLAIN_ONLY)
    add_custom_command(OUTPUT ${program} COMMAND ${cc} -o ${program}
                       DEPENDS ${inputs} WarptallyPass WORKING_DIRECTORY ${folder} VERBATIM)
    list(APPEND outputs ${program})
  endif()
  if(arg_WITH_ORACLE)
    add_custom_command(OUTPUT ${program}-oracle COMMAND ${cc} --probe-all -o ${program}-oracle
                       DEPENDS ${inputs} WarptallyPass WORKING_DIRECTORY ${folder} VERBATIM)
    list(APPEND outputs ${program}-oracle)
  endif()
  if(arg_WITH_PLAIN OR arg_PLAIN_ONLY)
    cmake_path(GET WT_CUDART PARENT_PATH cudart_folder)
    add_custom_command(
      OUTPUT ${program}-plain
      COMMAND ${WT_TEST_CLANG} -Wno-unknown-cuda-version ${flags} ${sources}
              -L${cudart_folder} -Wl,-rpath,${cudart_folder} -lcudart -o ${program}-plain
      DEPENDS ${inputs} WORKING_DIRECTORY ${folder} VERBATIM)
    list(APPEND outputs ${program}-plain)
  endif()
  add_custom_target(program-${name} DEPENDS ${outputs})
  add_dependencies(program-${name} warptally wt_runtime)
  if(arg_GPU_ONLY AND NOT EXISTS /dev/nvidiactl AND NOT EXISTS /dev/dxg)
    add_dependencies(gpu-programs program-${name})
  else()
    add_dependencies(cuda-programs program-${name})
  endif()
endfunction()
