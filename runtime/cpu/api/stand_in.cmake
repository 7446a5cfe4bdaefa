# The memory that kernels may touch. The executor needs it with or without the stand-in.
add_library(wt_cpu_memory STATIC device/memory.c device/memory_spans.c)
target_include_directories(wt_cpu_memory PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(wt_cpu_memory PUBLIC pthread)
