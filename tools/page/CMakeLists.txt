file(GLOB sources CONFIGURE_DEPENDS script/*.js style/*.css)
set(template ${CMAKE_CURRENT_BINARY_DIR}/template.html)
add_custom_command(OUTPUT ${template}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${template} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
  DEPENDS bundle.cmake page.html ${sources} VERBATIM)
set_source_files_properties(template.S PROPERTIES
  OBJECT_DEPENDS ${template} COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})
add_library(wt_page STATIC template.S)
