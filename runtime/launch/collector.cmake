# The collecting kernel, as machine code for each family of GPUs. With PTX the driver would have to
# load its compiler.
set(tools ${WARPTALLY_CUDA_ROOT}/bin)
set(assemble)
set(images)
foreach(arch 75 80 90 100 110 120)
  list(APPEND assemble COMMAND ${tools}/ptxas -arch=sm_${arch} collect.ptx -o collect-${arch}.cubin)
  list(APPEND images --image3=kind=elf,sm=${arch},file=collect-${arch}.cubin)
endforeach()
add_custom_command(
  OUTPUT collect.fatbin
  COMMAND ${WT_CLANG} -x c -std=gnu11 --target=nvptx64-nvidia-cuda -march=sm_75
          --cuda-feature=+ptx80 -nogpulib -ffreestanding -O2 -Wall -Wextra -Werror
          -Wno-unknown-cuda-version -I${CMAKE_CURRENT_SOURCE_DIR}
          -S ${CMAKE_CURRENT_SOURCE_DIR}/probes/collect.c -o collect.ptx
  ${assemble}
  COMMAND ${tools}/fatbinary -64 --create=collect.fatbin ${images}
  DEPENDS probes/collect.c launch/collection.h abi/abi.h
  VERBATIM)
set_source_files_properties(launch/collector_image.S PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/collect.fatbin
  COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})
target_sources(wt_runtime PRIVATE launch/collector_image.S)
