# libFuzzer is clang's, whichever compiler builds the rest.
set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow)
set(flags --driver-mode=gcc -std=c11 -g1 -D_GNU_SOURCE -DSEPARATE_PIECES
          -DWT_VERSION="${PROJECT_VERSION}" -I${PROJECT_SOURCE_DIR}/runtime -fno-strict-aliasing
          ${sanitizers} -fno-sanitize-recover=all -mcx16 -fno-vectorize -fno-unroll-loops)

# Builds NAME-fuzzer from NAME_fuzzer.c and those sources of the libraries that match PATTERN.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "PATTERN;RUNS" "FROM;FLAGS;LINK")
  set(sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}_fuzzer.c)
  foreach(library ${fuzzer_FROM})
    get_target_property(folder ${library} SOURCE_DIR)
    get_target_property(files ${library} SOURCES)
    list(FILTER files INCLUDE REGEX ${fuzzer_PATTERN})
    list(TRANSFORM files PREPEND ${folder}/)
    list(APPEND sources ${files})
  endforeach()
  foreach(source ${sources})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE object)
    string(MAKE_C_IDENTIFIER ${name}/${object} object)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${WT_CLANG} ${flags} ${fuzzer_FLAGS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(OUTPUT ${name}-fuzzer
    COMMAND ${WT_CLANG} ${sanitizers} ${objects} ${fuzzer_LINK} -o ${name}-fuzzer
    DEPENDS ${objects} VERBATIM)
  add_custom_target(fuzzer-${name} ALL DEPENDS ${name}-fuzzer)

  # Only so that the linter knows how to read it.
  add_library(fuzzer-${name}-source OBJECT ${name}_fuzzer.c)
  target_link_libraries(fuzzer-${name}-source PRIVATE ${fuzzer_FROM})

  add_test(NAME fuzz-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${name} ${PROJECT_BINARY_DIR}
                                     -seed=1 -runs=${fuzzer_RUNS})
endfunction()

add_fuzzer(ptx FROM wt_cpu_executor wt_cpu_memory PATTERN . RUNS 4000 FLAGS -O1)
# Its inputs are small, so optimising would only slow the build.
add_fuzzer(profile FROM wt_tool wt_support RUNS 1000
  PATTERN "(^|/)(profile|analysis|advice|rules|hardware|program|memory|diff|verify|output|html|source|diagnostics|check)/|support/(arena|map|units|words|json_string|spelling|cpu_settings)"
  FLAGS -O0 -I${PROJECT_SOURCE_DIR}/tools/warptally
  LINK $<TARGET_FILE:wt_page> ${WT_JANSSON} ${WT_IBERTY})
