# What the runtime and the command both use.
file(GLOB shared CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     profile/compaction.c profile/header.c profile/path.c support/*.c)
add_library(wt_support STATIC ${shared})
target_include_directories(wt_support PUBLIC .)
target_include_directories(wt_support SYSTEM PUBLIC ${WT_CUDA_INCLUDES})
target_link_libraries(wt_support PUBLIC ${CMAKE_DL_LIBS})

include(image/image.cmake)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER sources EXCLUDE REGEX "^(cpu|image|probes|share)/")
list(REMOVE_ITEM sources ${shared})
add_library(wt_runtime SHARED ${sources})
include(launch/collector.cmake)
set_target_properties(wt_runtime PROPERTIES OUTPUT_NAME warptally)
target_include_directories(wt_runtime PRIVATE ${PROJECT_SOURCE_DIR}/tools/include)
target_link_libraries(wt_runtime PRIVATE wt_support wt_image m pthread)
# CUPTI and the exit handler call into the library until the process ends, whoever closes it.
# Binding a symbol late takes more stack than a signal handler may have.
target_link_options(wt_runtime PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)
install(TARGETS wt_runtime LIBRARY DESTINATION lib)
include(early/early.cmake)
include(share/share.cmake)
add_subdirectory(cpu)
