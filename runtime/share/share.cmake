# The warden of `warptally queue`; see share/driver/entries.h.
file(GLOB warden_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} share/*.c share/driver/*.c)
add_library(wt_warden SHARED ${warden_sources} session/guest.c support/need.c)
target_include_directories(wt_warden PRIVATE .)
target_include_directories(wt_warden SYSTEM PRIVATE ${WT_CUDA_INCLUDES})

# An empty library gives the warden its need for the real driver's second name.
set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty)
file(CONFIGURE OUTPUT ${empty}/empty.c CONTENT "typedef int nothing;\n")
add_library(wt_real_driver SHARED ${empty}/empty.c)
set_target_properties(wt_real_driver PROPERTIES OUTPUT_NAME cuda SOVERSION real
                      LIBRARY_OUTPUT_DIRECTORY ${empty} EXPORT_COMPILE_COMMANDS OFF)

# As for the CPU executor, CMake is not told of the SONAME. The run path is the folder of the link
# that the library is loaded by.
target_link_libraries(wt_warden PRIVATE wt_real_driver pthread ${CMAKE_DL_LIBS})
set_target_properties(wt_warden PROPERTIES OUTPUT_NAME warptally-queue NO_SONAME ON
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_link_options(wt_warden PRIVATE LINKER:-soname,libcuda.so.1 LINKER:--no-as-needed
                    LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,defs)
install(TARGETS wt_warden LIBRARY DESTINATION lib)
add_dependencies(wt_runtime wt_warden)
