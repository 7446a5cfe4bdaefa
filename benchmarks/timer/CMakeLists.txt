add_library(kernel-timer MODULE kernel_timer.c)
target_include_directories(kernel-timer PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(kernel-timer SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
target_link_libraries(kernel-timer PRIVATE ${WT_CUPTI})
set_target_properties(kernel-timer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs
                      BUILD_RPATH "$ORIGIN/../lib")
add_dependencies(cuda-programs kernel-timer)
