# The manual pages, which a small program writes from the table of commands.
add_executable(write-manual warptally/manual.c)
target_link_libraries(write-manual PRIVATE wt_tool)
set_target_properties(write-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(pages ${PROJECT_BINARY_DIR}/share/man/man1)
string(TIMESTAMP date %Y-%m-%d UTC) # SOURCE_DATE_EPOCH overrides it.
add_custom_command(OUTPUT ${pages}/warptally.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${pages}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${pages}
  COMMAND write-manual ${pages} ${date}
  DEPENDS write-manual VERBATIM)
add_custom_target(manual DEPENDS ${pages}/warptally.1)
add_dependencies(warptally manual)
install(DIRECTORY ${pages} DESTINATION share/man)
