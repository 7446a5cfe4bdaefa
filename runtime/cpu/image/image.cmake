# Finds the PTX in a program's fat binary.
add_library(wt_cpu_image STATIC
  image/carried_ptx.c
  image/cubin.c
  image/fatbin.c
  image/image.c
  image/line_table.c
  image/zstd.c)
target_include_directories(wt_cpu_image PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(wt_cpu_image PUBLIC ${CMAKE_DL_LIBS})
