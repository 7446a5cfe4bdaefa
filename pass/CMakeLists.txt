set(probes ${PROJECT_SOURCE_DIR}/runtime/probes)
file(GLOB probe_files CONFIGURE_DEPENDS ${probes}/*.[ch])
foreach(arch 75 80)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/probes-sm_${arch}.bc)
  add_custom_command(
    OUTPUT ${bitcode}
    COMMAND ${WT_CLANG} -x c -std=gnu11 --target=nvptx64-nvidia-cuda -march=sm_${arch}
            --cuda-feature=+ptx80 -nogpulib -ffreestanding -O2 -Wall -Wextra -Werror
            -Wno-unknown-cuda-version -DWT_PROBE_ARCH=${arch} -I${PROJECT_SOURCE_DIR}/runtime
            -emit-llvm -c ${probes}/probes.c -o ${bitcode}
    DEPENDS ${probe_files} ${PROJECT_SOURCE_DIR}/runtime/abi/abi.h
    VERBATIM)
  list(APPEND probe_bitcode ${bitcode})
endforeach()
set_source_files_properties(device/probes/ProbeBitcode.S PROPERTIES
  OBJECT_DEPENDS "${probe_bitcode}" COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})

# LLVM's symbols come from the clang that loads a plugin.
add_library(wt_llvm INTERFACE)
target_include_directories(wt_llvm INTERFACE . ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(wt_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(wt_llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
# -O3 would only slow the build, since nearly all of a plugin's time is spent inside LLVM.
target_compile_options(wt_llvm INTERFACE $<$<CONFIG:Release>:-O2>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
# Only so that the linter and editors know how to read each file on its own.
add_library(wt_pass_files OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(wt_pass_files PRIVATE wt_llvm)

file(GLOB nvcc_sources CONFIGURE_DEPENDS nvcc/*.cpp)
list(REMOVE_ITEM sources ${nvcc_sources})
add_library(wt_pass OBJECT ${sources})
target_link_libraries(wt_pass PRIVATE wt_llvm)
# With weak references to LLVM, it loads into the wrong clang too, and can say so.
add_custom_command(
  OUTPUT weakened.o
  COMMAND ${CMAKE_LINKER} -r -z noexecstack $<TARGET_OBJECTS:wt_pass> -o weakened.o
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy --wildcard --weaken-symbol=*4llvm* weakened.o
  DEPENDS wt_pass $<TARGET_OBJECTS:wt_pass>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(WarptallyPass MODULE weakened.o)
set_target_properties(WarptallyPass PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(WarptallyPass PRIVATE ${CMAKE_DL_LIBS})

# What `warptally cc` needs to stand in for nvcc, with counters or without.
add_library(WarptallyNvcc MODULE ${nvcc_sources} support/Constructors.cpp)
target_link_libraries(WarptallyNvcc PRIVATE wt_llvm ${CMAKE_DL_LIBS})

# LLVM's headers cost the compiler and the linter 20 s for each unit, so the files of device/
# are compiled as one, and so are the others. No two may therefore give one name to different things.
file(GLOB_RECURSE device_sources device/*.cpp)
set_source_files_properties(${sources} ${nvcc_sources} PROPERTIES UNITY_GROUP others)
set_source_files_properties(${device_sources} PROPERTIES UNITY_GROUP device)
set_target_properties(wt_pass WarptallyNvcc PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
install(TARGETS WarptallyPass WarptallyNvcc LIBRARY DESTINATION lib)
