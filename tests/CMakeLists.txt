# unit/*.cpp make one doctest executable. Each e2e/*.sh is one test: it finds the commands on PATH, exits 77 to
# be skipped, and may have a line "# labels: WORD..." for `ctest -L`.

find_package(doctest REQUIRED)
add_library(test_main OBJECT unit/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
# The code under test is optimised. Optimising the assertions too would only slow the build.
target_compile_options(test_main PUBLIC -O0)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/main\\.cpp$")
add_executable(unit_tests ${unit_sources})
qmkit_unite(unit_tests)
target_link_libraries(unit_tests PRIVATE qmcli test_main PkgConfig::LIBRARIES)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(unit_tests PRIVATE ${PROJECT_BINARY_DIR}/generated)
add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES LABELS unit TIMEOUT 300)

# The MQI's verbs, for test programs in which they must share libqm and SQLite with the rest.
set(mqi_objects $<TARGET_OBJECTS:mqm>)
set(mqi_headers $<TARGET_PROPERTY:mqm,INTERFACE_INCLUDE_DIRECTORIES>)

# faults/*.cpp make another. It exports its own open, pwrite, fsync and the like to libqm and SQLite.
file(GLOB fault_sources CONFIGURE_DEPENDS faults/*.cpp)
add_executable(fault_tests ${fault_sources})
qmkit_unite(fault_tests)
target_sources(fault_tests PRIVATE ${mqi_objects})
target_include_directories(fault_tests SYSTEM PRIVATE ${mqi_headers})
target_link_libraries(fault_tests PRIVATE qmcore test_main PkgConfig::LIBRARIES)
target_compile_definitions(fault_tests PRIVATE QMKIT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
set_target_properties(fault_tests PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(name power_loss io_errors simulation old_peer)
  add_test(NAME ${name} COMMAND fault_tests --test-case=${name})
  set_tests_properties(${name} PROPERTIES LABELS faults TIMEOUT 900)
  # Given a log file, a sanitizer would call this program's mkdir before the program has started.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
                       "ASAN_OPTIONS=unset:;UBSAN_OPTIONS=unset:;TSAN_OPTIONS=unset:")
endforeach()
add_subdirectory(fuzz)
add_subdirectory(mqi)

file(GLOB scripts CONFIGURE_DEPENDS e2e/*.sh)
list(FILTER scripts EXCLUDE REGEX "lib\\.sh$")
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  file(STRINGS ${script} labels REGEX "^# labels:" LIMIT_COUNT 1)
  string(REPLACE "# labels:" "" labels "${labels}")
  separate_arguments(labels UNIX_COMMAND "e2e ${labels}")
  add_test(NAME ${name} COMMAND bash ${script})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT 300
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

if(QMKIT_SANITIZE)
  # Sanitized commands are many times slower.
  get_directory_property(all_tests TESTS)
  set_tests_properties(${all_tests} PROPERTIES TIMEOUT 3600)
endif()
