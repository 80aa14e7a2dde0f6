# Only scripts/bench builds these.
add_executable(slowsync EXCLUDE_FROM_ALL slowsync.cpp)
set_target_properties(slowsync PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

pkg_check_modules(RABBITMQ QUIET IMPORTED_TARGET librabbitmq)
foreach(peer nats rabbitmq)
  string(TOUPPER ${peer} library)
  if(${library}_FOUND)
    add_executable(${peer}_bench_client EXCLUDE_FROM_ALL ${peer}_client.cpp)
    target_link_libraries(${peer}_bench_client PRIVATE PkgConfig::${library})
    set_target_properties(${peer}_bench_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  endif()
endforeach()
