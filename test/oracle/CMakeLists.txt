add_executable(same-counts same_counts.c)
target_link_libraries(same-counts PRIVATE wt_tool)
set_target_properties(same-counts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
add_dependencies(cuda-programs same-counts)
