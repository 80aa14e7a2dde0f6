# A C program that uses the MQI as any other would. tests/e2e/mqi.sh runs it.
enable_language(C)
file(GLOB mqi_test_sources CONFIGURE_DEPENDS *.c)
add_executable(mqi_tests ${mqi_test_sources})
target_link_libraries(mqi_tests PRIVATE mqm)
set_target_properties(mqi_tests PROPERTIES LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
