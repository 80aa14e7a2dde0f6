qmkit_sources(sources)
list(FILTER sources EXCLUDE REGEX "/libqm/mqi/[^/]+$")
add_library(qm_objects OBJECT ${sources})
include(${PROJECT_SOURCE_DIR}/cmake/mqi_constants.cmake)
target_include_directories(qm_objects PRIVATE ${PROJECT_BINARY_DIR}/generated)
qmkit_unite(qm_objects base/version.cpp)
target_precompile_headers(qm_objects REUSE_FROM qm_storage)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS QMKIT_VERSION="${PROJECT_VERSION}")

# The commands and the tests use all of it, through a library of their own. Applications get only the public API.
foreach(library qmcore qm)
  add_library(${library} SHARED $<TARGET_OBJECTS:qm_objects> $<TARGET_OBJECTS:qm_storage>)
  target_link_libraries(${library} PRIVATE PkgConfig::LIBRARIES)
endforeach()
target_link_options(qm PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/public_symbols.map)
set_target_properties(qm PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/public_symbols.map)
add_dependencies(qmcore qm)

add_library(qm_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:qm_objects> $<TARGET_OBJECTS:qm_storage>)
target_link_libraries(qm_static PRIVATE qmkit_archives)

add_subdirectory(mqi)
