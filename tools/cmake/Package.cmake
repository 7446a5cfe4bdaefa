# What users' builds need: headers, scripts, the CMake package and the pkg-config file. Each finds
# the rest from where it lies, in the build tree as in an installed one.
include(CMakePackageConfigHelpers)
set(tree ${PROJECT_BINARY_DIR})

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*.h)
foreach(header ${headers})
  configure_file(${header} ${tree}/${header} COPYONLY)
endforeach()

configure_file(package/nvcc ${tree}/libexec/warptally/path/nvcc COPYONLY)
foreach(linker ld ld.bfd ld.gold ld.lld ld.mold)
  configure_file(package/ld ${tree}/libexec/warptally/linker/${linker} COPYONLY)
endforeach()
foreach(tool ptxas nvlink)
  configure_file(package/device-tool ${tree}/libexec/warptally/toolkit/bin/${tool} COPYONLY)
endforeach()

foreach(file WarptallyConfig.cmake InstrumentAll.cmake)
  configure_file(package/${file} ${tree}/lib/cmake/Warptally/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${tree}/lib/cmake/Warptally/WarptallyConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(package/warptally.pc.in ${tree}/lib/pkgconfig/warptally.pc @ONLY)

install(DIRECTORY include ${tree}/libexec DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${tree}/lib/cmake ${tree}/lib/pkgconfig DESTINATION lib)
