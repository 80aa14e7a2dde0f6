qmkit_sources(sources)
add_library(qm_objects OBJECT ${sources})
include(${PROJECT_SOURCE_DIR}/cmake/mqi_constants.cmake)
target_include_directories(qm_objects PRIVATE ${PROJECT_BINARY_DIR}/generated)
qmkit_unite(qm_objects base/version.cpp)
target_precompile_headers(qm_objects REUSE_FROM qm_storage)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS QMKIT_VERSION="${PROJECT_VERSION}")

add_library(qm SHARED $<TARGET_OBJECTS:qm_objects> $<TARGET_OBJECTS:qm_storage>)
target_link_libraries(qm PRIVATE PkgConfig::LIBRARIES)

add_library(qm_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:qm_objects> $<TARGET_OBJECTS:qm_storage>)
target_link_libraries(qm_static PRIVATE qmkit_archives)
