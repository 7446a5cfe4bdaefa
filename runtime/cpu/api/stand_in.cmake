# The memory that kernels may touch. The executor needs it with or without the stand-in.
add_library(wt_cpu_memory STATIC device/memory.c device/memory_spans.c)
target_include_directories(wt_cpu_memory PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(wt_cpu_memory PUBLIC pthread)

find_library(WT_CUDART cudart PATHS ${WARPTALLY_CUDA_ROOT} PATH_SUFFIXES lib64 lib NO_DEFAULT_PATH)
require(WT_CUDART "the toolkit's shared cudart")
# GCC ships libbacktrace in a folder of its own.
find_program(WT_GCC gcc)
require(WT_GCC "GCC, for its libbacktrace (build-essential)")
execute_process(COMMAND ${WT_GCC} -print-file-name= OUTPUT_VARIABLE gcc_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(WT_BACKTRACE libbacktrace.a HINTS ${gcc_folder})
find_file(WT_BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include)
require(WT_BACKTRACE "libbacktrace, which comes with GCC")
require(WT_BACKTRACE_HEADER "backtrace.h, which comes with GCC")

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
# Copied, because the headers beside it are only for GCC.
configure_file(${WT_BACKTRACE_HEADER} ${generated}/backtrace.h COPYONLY)
include(${CMAKE_CURRENT_LIST_DIR}/unsupported.cmake)
write_unsupported(${generated}/unsupported.c ${generated}/versions.map)

add_executable(wt_list_errors api/list_errors.c)
set_target_properties(wt_list_errors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})
target_link_libraries(wt_list_errors PRIVATE wt_support ${WT_CUDART})
add_custom_command(OUTPUT ${generated}/errors.c COMMAND wt_list_errors > ${generated}/errors.c
                   DEPENDS wt_list_errors VERBATIM)

add_library(wt_cpu_stand_in SHARED
  api/allocators.c
  api/arrays.c
  api/boxes.c
  api/copies.c
  api/device.c
  api/driver.c
  api/driver_graphs.c
  api/driver_memory.c
  api/entry.c
  api/events.c
  api/graphs.c
  api/kernels.c
  api/launches.c
  api/nodes.c
  api/pools.c
  api/registration.c
  api/simulator.c
  api/streams.c
  api/user_objects.c
  device/allocations.c
  device/binaries.c
  device/caller.c
  device/capture.c
  device/collections.c
  device/device.c
  device/graph.c
  device/h100.c
  device/incidents.c
  device/kernel_names.c
  device/launch.c
  device/operation.c
  device/options.c
  device/output.c
  device/progress.c
  device/queue.c
  device/stopping.c
  device/streams.c
  device/transfer.c
  device/user_objects.c
  device/workers.c
  ../session/guest.c
  ../share/orphan.c
  ../share/share.c
  ../support/cpu_settings.c
  ../support/need.c
  ${generated}/errors.c
  ${generated}/unsupported.c)
target_include_directories(wt_cpu_stand_in SYSTEM PRIVATE ${WT_CUDA_INCLUDES} ${generated})
target_link_libraries(wt_cpu_stand_in PRIVATE
  wt_image wt_cpu_executor wt_cpu_memory ${WT_BACKTRACE} ${CMAKE_DL_LIBS} m)
# With cudart's SONAME it satisfies the program's need for cudart. CMake is not told of that name,
# or it would make a link by it, which programs would find in place of the real library.
set_target_properties(wt_cpu_stand_in PROPERTIES OUTPUT_NAME warptally-cpu NO_SONAME ON
                      LINK_DEPENDS ${generated}/versions.map)
target_link_options(wt_cpu_stand_in PRIVATE
  LINKER:-soname,libcudart.so.13 LINKER:--version-script=${generated}/versions.map
  LINKER:--exclude-libs,ALL LINKER:-z,nodelete LINKER:-z,defs)
install(TARGETS wt_cpu_stand_in LIBRARY DESTINATION lib)
