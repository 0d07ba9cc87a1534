include(${CMAKE_CURRENT_SOURCE_DIR}/tracing.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/regions.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/store.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/cluster.cmake)
