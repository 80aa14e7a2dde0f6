cmake_minimum_required(VERSION 3.22)
project(qmkit VERSION 0.1.0 DESCRIPTION "A queue-manager toolkit with no server" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(QMKIT_WERROR "Treat warnings as errors" OFF)
option(QMKIT_STATIC "Link the put and get commands statically, for their start-up time" ON)
option(QMKIT_TESTS "Build the tests" ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(storage)
add_subdirectory(libqm)
add_subdirectory(tools)
add_custom_target(layers ALL COMMENT "Checking the direction of includes" VERBATIM
                  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
add_custom_target(commands DEPENDS layers ${QMKIT_COMMANDS})
if(QMKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
