# libmqm_r.so, and its headers in generated/mqi. It holds its own copy of libqm and of SQLite, and exports only
# the verbs, so that nothing in the program that loads it can take their place.
set(header_folder ${PROJECT_BINARY_DIR}/generated/mqi)
file(GLOB header_sources headers/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header_sources})
execute_process(COMMAND ${CMAKE_COMMAND} -DOUTPUT=${header_folder} -P ${CMAKE_CURRENT_SOURCE_DIR}/headers/generate.cmake
                COMMAND_ERROR_IS_FATAL ANY)

find_library(sqlite_archive libsqlite3.a REQUIRED HINTS ${LIBRARIES_STATIC_LIBRARY_DIRS})
qmkit_sources(sources)
add_library(mqm SHARED ${sources})
qmkit_unite(mqm)
target_sources(mqm PRIVATE $<TARGET_OBJECTS:qm_objects> $<TARGET_OBJECTS:qm_storage>)
target_include_directories(mqm SYSTEM PUBLIC $<BUILD_INTERFACE:${header_folder}>)
target_link_libraries(mqm PRIVATE ${sqlite_archive} PkgConfig::LIBRARIES)
# A thread of its own may outlive a dlclose.
target_link_options(mqm PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(mqm PROPERTIES OUTPUT_NAME mqm_r)
foreach(name mqm mqic mqic_r)
  add_custom_command(TARGET mqm POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E create_symlink libmqm_r.so $<TARGET_FILE_DIR:mqm>/lib${name}.so)
endforeach()
