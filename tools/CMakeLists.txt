add_subdirectory(page)

# Everything but main, for the unit tests to use too.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} warptally/*/*.c)
add_library(wt_tool STATIC ${sources})
target_include_directories(wt_tool PUBLIC warptally)
target_compile_definitions(wt_tool PUBLIC
  WT_BUILD_CLANG="${WT_CLANG}" WT_BUILD_TOOLKIT="${WARPTALLY_CUDA_ROOT}")
target_link_libraries(wt_tool PUBLIC wt_support wt_image wt_page ${WT_IBERTY} m)

add_executable(warptally warptally/main.c)
target_link_libraries(warptally PRIVATE wt_tool)
install(TARGETS warptally RUNTIME DESTINATION bin)
add_dependencies(warptally WarptallyNvcc)
include(cmake/Package.cmake)
include(cmake/Manual.cmake)
install(DIRECTORY example DESTINATION share/warptally)
