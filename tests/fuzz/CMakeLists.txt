# One program holds every target. With AddressSanitizer it is a libFuzzer; otherwise it runs the files that it is given.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_objects OBJECT ${sources})
qmkit_unite(fuzz_objects)
target_precompile_headers(fuzz_objects REUSE_FROM qm_storage)
target_include_directories(fuzz_objects SYSTEM PRIVATE ${mqi_headers})

add_executable(fuzz $<TARGET_OBJECTS:fuzz_objects> ${mqi_objects})
target_link_libraries(fuzz PRIVATE qmcli PkgConfig::LIBRARIES)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(QMKIT_SANITIZE MATCHES address)
  target_compile_definitions(fuzz_objects PRIVATE QMKIT_LIBFUZZER)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_test(NAME fuzz-seeds COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/replay.sh $<TARGET_FILE:fuzz>)
set_tests_properties(fuzz-seeds PROPERTIES LABELS faults TIMEOUT 300)
