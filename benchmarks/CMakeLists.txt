add_cuda_program(kernels kernels.cu DEPENDS kernels.cuh WITH_PLAIN WITH_ORACLE)
add_cuda_program(product product.cu DEPENDS product.h)
add_cuda_program(launches launches.cu WITH_PLAIN)

add_executable(product-scalar product_scalar.c)
target_compile_options(product-scalar PRIVATE -O2 -fno-tree-vectorize)
set_target_properties(product-scalar PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
add_dependencies(cuda-programs product-scalar)

file(GLOB part_programs CONFIGURE_DEPENDS parts/*.cmake)
foreach(list ${part_programs})
  include(${list})
endforeach()

add_subdirectory(ncu)
add_subdirectory(timer)
