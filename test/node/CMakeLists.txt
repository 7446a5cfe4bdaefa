# A stand-in for a node with several GPUs, and a job for it.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(node_driver SHARED driver.c)
set_target_properties(node_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default)
target_include_directories(node_driver SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
target_compile_options(node_driver PRIVATE -Wno-unused-parameter)
target_link_options(node_driver PRIVATE LINKER:-Bsymbolic)
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/libnvidia-ml.so.1 SYMBOLIC)

add_executable(node_job job.c)
set_target_properties(node_job PROPERTIES OUTPUT_NAME job)
target_include_directories(node_job SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
target_link_libraries(node_job PRIVATE ${CMAKE_DL_LIBS})
