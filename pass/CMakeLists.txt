set(probes ${PROJECT_SOURCE_DIR}/runtime/probes)
foreach(arch 75 80)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/probes-sm_${arch}.bc)
  add_custom_command(
    OUTPUT ${bitcode}
    COMMAND ${WT_CLANG} -x c -std=gnu11 --target=nvptx64-nvidia-cuda -march=sm_${arch}
            --cuda-feature=+ptx80 -nogpulib -ffreestanding -O2 -Wall -Wextra -Werror
            -Wno-unknown-cuda-version -DWT_PROBE_ARCH=${arch} -I${PROJECT_SOURCE_DIR}/runtime
            -emit-llvm -c ${probes}/probes.c -o ${bitcode}
    DEPENDS ${probes}/probes.c ${probes}/costs.h ${probes}/async_costs.h ${probes}/warp.h
            ${PROJECT_SOURCE_DIR}/runtime/abi/abi.h
    VERBATIM)
  list(APPEND probe_bitcode ${bitcode})
endforeach()
set_source_files_properties(device/ProbeBitcode.S PROPERTIES
  OBJECT_DEPENDS "${probe_bitcode}" COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})

# LLVM's symbols come from the clang that loads a plugin.
function(add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/runtime)
  target_include_directories(${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
  install(TARGETS ${name} LIBRARY DESTINATION lib)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
file(GLOB nvcc_sources CONFIGURE_DEPENDS nvcc/*.cpp)
list(REMOVE_ITEM sources ${nvcc_sources})
add_plugin(WarptallyPass ${sources})
# What `warptally cc` needs to stand in for nvcc, with counters or without.
add_plugin(WarptallyNvcc ${nvcc_sources})
