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

# LLVM's symbols come from the clang that loads the plugin.
add_library(WarptallyPass MODULE
  Plugin.cpp
  device/Accesses.cpp
  device/DevicePass.cpp
  device/Emit.cpp
  device/Governors.cpp
  device/Plan.cpp
  device/ProbeBitcode.S
  device/ProbeLibrary.cpp
  device/Registers.cpp
  device/SharedMerging.cpp
  device/Stretches.cpp
  device/Table.cpp
  device/Twin.cpp
  device/UserLines.cpp
  host/Hooks.cpp
  host/HostPass.cpp
  host/Registration.cpp
  support/Names.cpp
  support/Sources.cpp)
target_include_directories(WarptallyPass PRIVATE . ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(WarptallyPass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(WarptallyPass PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
install(TARGETS WarptallyPass LIBRARY DESTINATION lib)
