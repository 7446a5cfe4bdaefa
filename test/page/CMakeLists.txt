find_program(WT_NODE node)
require(WT_NODE "Node.js (nodejs)")
set(example ${PROJECT_SOURCE_DIR}/tools/example)
add_cuda_program(page-photo ${example}/photo.cu FLAGS -DSIDE=256 -DFRAMES=2
                 DEPENDS ${example}/photo_support.cuh)
add_cuda_program(page-scene scene.cu FLAGS --early-free)
add_test(NAME page COMMAND ${WT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/all.js ${PROJECT_BINARY_DIR})
set_tests_properties(page PROPERTIES COST 50)
