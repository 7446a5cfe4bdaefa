# Everything but main, for the unit tests to use too.
set(sources
  analysis/calls.c
  analysis/divergence.c
  analysis/findings.c
  analysis/incidents.c
  analysis/kernels.c
  analysis/lines.c
  analysis/parts.c
  analysis/patterns.c
  analysis/report.c
  analysis/warnings.c
  commands/cc.c
  commands/command.c
  commands/device.c
  commands/doctor.c
  commands/report.c
  commands/run.c
  commands/summary.c
  output/csv.c
  output/json.c
  output/listing.c
  output/metrics.c
  output/terminal.c
  output/text.c
  profile/code.c
  profile/fields.c
  profile/reader.c
  profile/records.c
  support/arena.c
  support/child.c
  support/installation.c
  support/labelled_number.c
  support/linkage.c
  support/map.c
  support/units.c)
list(TRANSFORM sources PREPEND warptally/)
add_library(wt_tool STATIC ${sources})
target_include_directories(wt_tool PUBLIC warptally)
target_compile_definitions(wt_tool PUBLIC
  WT_BUILD_CLANG="${WT_CLANG}" WT_BUILD_TOOLKIT="${WARPTALLY_CUDA_ROOT}")
target_link_libraries(wt_tool PUBLIC wt_support wt_cpu_image ${WT_JANSSON} ${WT_IBERTY})

add_executable(warptally warptally/main.c)
target_link_libraries(warptally PRIVATE wt_tool)
install(TARGETS warptally RUNTIME DESTINATION bin)
install(DIRECTORY example DESTINATION share/warptally)
