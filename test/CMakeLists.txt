find_library(WT_CMOCKA cmocka)
require(WT_CMOCKA "cmocka (libcmocka-dev)")
find_library(WT_JANSSON libjansson.a)
require(WT_JANSSON "Jansson (libjansson-dev)")
find_program(WT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
require(WT_LIT "lit and FileCheck (llvm-22-tools)")

# Ninja starts jobs in the order of their folders, so the longest come first.
add_subdirectory(generated)
add_subdirectory(gpu)
add_subdirectory(oracle)
add_subdirectory(page)
add_subdirectory(node)
add_subdirectory(unit)
add_subdirectory(fuzz)

file(GLOB fake_sources CONFIGURE_DEPENDS support/fake_*.c)
add_library(fake_cuda SHARED ${fake_sources})
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
target_include_directories(fake_cuda PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(fake_cuda SYSTEM PRIVATE ${WT_CUDA_INCLUDES})
target_compile_options(fake_cuda PRIVATE -Wno-unused-parameter)

foreach(suite pass runtime tool cpu building install)
  set(lit ${WT_LIT})
  if(suite MATCHES "pass|building|install") # These are mostly compilers' work, and limit no memory.
    list(PREPEND lit ${PROJECT_SOURCE_DIR}/tools/huge-pages)
  endif()
  add_test(NAME ${suite}
    COMMAND ${lit} --verbose --show-unsupported -Dbuild=${PROJECT_BINARY_DIR}
            -Dllvm=${LLVM_TOOLS_BINARY_DIR} -Dcuda=${WARPTALLY_CUDA_ROOT}
            ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(${suite} PROPERTIES COST 100) # The longest start first.
endforeach()
