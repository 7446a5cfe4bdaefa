# libFuzzer is clang's, whichever compiler builds the rest.
set(flags --driver-mode=gcc -std=c11 -O1 -g -D_GNU_SOURCE -DSEPARATE_PIECES
          -I${PROJECT_SOURCE_DIR}/runtime -fno-strict-aliasing -fsanitize=fuzzer,address,undefined
          -fno-sanitize-recover=all -mcx16 -fno-vectorize -fno-unroll-loops)
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/ptx_fuzzer.c)
foreach(library wt_cpu_executor wt_cpu_memory)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(files ${library} SOURCES)
  list(TRANSFORM files PREPEND ${folder}/)
  list(APPEND sources ${files})
endforeach()
foreach(source ${sources})
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER ${name} name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${WT_CLANG} ${flags} -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
  list(APPEND objects ${object})
endforeach()
add_custom_command(OUTPUT ptx-fuzzer
  COMMAND ${WT_CLANG} -fsanitize=fuzzer,address,undefined ${objects} -o ptx-fuzzer
  DEPENDS ${objects} VERBATIM)
add_custom_target(fuzzer ALL DEPENDS ptx-fuzzer)

# Only so that the linter knows how to read it.
add_library(fuzzer-source OBJECT ptx_fuzzer.c)
target_link_libraries(fuzzer-source PRIVATE wt_cpu_executor)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} -seed=1 -runs=4000)
