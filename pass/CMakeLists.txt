set(probes ${PROJECT_SOURCE_DIR}/runtime/probes)
foreach(arch 75 80)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/probes-sm_${arch}.bc)
  add_custom_command(
    OUTPUT ${bitcode}
    COMMAND ${WT_CLANG} -x c -std=gnu11 --target=nvptx64-nvidia-cuda -march=sm_${arch}
            --cuda-feature=+ptx80 -nogpulib -ffreestanding -O2 -Wall -Wextra -Werror
            -Wno-unknown-cuda-version -DWT_PROBE_ARCH=${arch} -I${PROJECT_SOURCE_DIR}/runtime
            -emit-llvm -c ${probes}/probes.c -o ${bitcode}
    DEPENDS ${probes}/probes.c ${probes}/costs.h ${probes}/warp.h
            ${PROJECT_SOURCE_DIR}/runtime/abi/abi.h
    VERBATIM)
  list(APPEND probe_bitcode ${bitcode})
endforeach()
set_source_files_properties(device/ProbeBitcode.S PROPERTIES
  OBJECT_DEPENDS "${probe_bitcode}" COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
# LLVM's symbols come from the clang that loads the plugin.
add_library(WarptallyPass MODULE ${sources})
target_include_directories(WarptallyPass PRIVATE . ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(WarptallyPass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(WarptallyPass PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
install(TARGETS WarptallyPass LIBRARY DESTINATION lib)
