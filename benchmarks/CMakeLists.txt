include(${CMAKE_CURRENT_SOURCE_DIR}/tracing.cmake)
