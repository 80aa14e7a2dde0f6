# The NATS contender's client. Only scripts/bench builds it.
if(NATS_FOUND)
  add_executable(nats_bench_client EXCLUDE_FROM_ALL nats_client.cpp)
  target_link_libraries(nats_bench_client PRIVATE PkgConfig::NATS)
  set_target_properties(nats_bench_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()
