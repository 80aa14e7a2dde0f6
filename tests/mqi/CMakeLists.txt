# A C program that uses the MQI as any other would. tests/e2e/mqi.sh runs it.
enable_language(C)
file(GLOB mqi_test_sources CONFIGURE_DEPENDS *.c)
add_executable(mqi_tests ${mqi_test_sources})
# For tests/e2e/storm.sh.
add_executable(mqi_move ${PROJECT_SOURCE_DIR}/examples/mqi/move.c)
foreach(program mqi_tests mqi_move)
  target_link_libraries(${program} PRIVATE mqm)
  set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
