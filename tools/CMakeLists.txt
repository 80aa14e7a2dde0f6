# Each NAME.cpp here is a command, and a folder NAME/ holds any further sources of its own.

file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(qmcli_objects OBJECT ${common_sources})
qmkit_unite(qmcli_objects common/parser.cpp)
target_precompile_headers(qmcli_objects REUSE_FROM qm_storage)

add_library(qmcli SHARED $<TARGET_OBJECTS:qmcli_objects>)
target_link_libraries(qmcli PUBLIC qmcore)

add_library(qmcli_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:qmcli_objects>)
target_link_libraries(qmcli_static PUBLIC qm_static)
target_link_options(qmcli_static INTERFACE -static -no-pie)
# A static program can neither load SQLite extensions nor look up accounts. These commands reach no code that does.
foreach(function dlopen getpwnam getpwuid getgrnam getgrgid getgrouplist)
  target_link_options(qmcli_static INTERFACE LINKER:--wrap=${function},--defsym=__wrap_${function}=abort)
endforeach()

# Loading shared libraries takes these longer than their commit does. They must use neither NSS nor iconv.
set(static_commands qmput qmget amqsput amqsget amqspub)
# When these must convert a character set, they become a dynamically linked twin: see common/conversion.h.
set(twinned_commands qmget amqsget)

# They are one program, qmput, and hard links to it: see static/main.cpp.
if(QMKIT_STATIC)
  add_executable(qmput static/main.cpp)
  target_link_libraries(qmput PRIVATE qmcli_static)
  set(programs qmput)
endif()
macro(add_static_command command)
  add_custom_command(OUTPUT ${command}_main.o COMMAND_EXPAND_LISTS VERBATIM
                     DEPENDS ${command}_objects $<TARGET_OBJECTS:${command}_objects>
                     COMMAND ${CMAKE_LINKER} -r -o ${command}_main.o $<TARGET_OBJECTS:${command}_objects>
                     COMMAND ${CMAKE_OBJCOPY} --redefine-sym main=${command}_main ${command}_main.o)
  target_sources(qmput PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${command}_main.o)
  if(NOT "${command}" STREQUAL "qmput")
    add_custom_target(${command} ALL VERBATIM COMMAND ln -f $<TARGET_FILE:qmput> $<TARGET_FILE_DIR:qmput>/${command})
    list(APPEND hard_links ${command})
  endif()
endmacro()

file(GLOB command_sources CONFIGURE_DEPENDS *.cpp)
if(NOT NATS_FOUND)
  list(FILTER command_sources EXCLUDE REGEX "/qmrelay\\.cpp$")
endif()
foreach(source IN LISTS command_sources)
  cmake_path(GET source STEM command)
  file(GLOB_RECURSE own_sources CONFIGURE_DEPENDS ${command}/*.cpp)
  # An object library is position-independent in the way that the precompiled header is; an executable is not.
  add_library(${command}_objects OBJECT ${source} ${own_sources})
  qmkit_unite(${command}_objects)
  target_precompile_headers(${command}_objects REUSE_FROM qm_storage)
  if(QMKIT_STATIC AND command IN_LIST static_commands)
    add_static_command(${command})
  else()
    add_executable(${command} $<TARGET_OBJECTS:${command}_objects>)
    target_link_libraries(${command} PRIVATE qmcli)
    list(APPEND programs ${command})
  endif()
  list(APPEND commands ${command})
  # IBM's client builds of the samples. There is no connection to make, so they are the same programs.
  if(command MATCHES "^amqs")
    add_custom_command(TARGET ${command} POST_BUILD BYPRODUCTS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${command}c
                       COMMAND ${CMAKE_COMMAND} -E create_symlink ${command} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${command}c)
  endif()
endforeach()

if(QMKIT_STATIC)
  foreach(command IN LISTS twinned_commands)
    add_executable(${command}_twin $<TARGET_OBJECTS:${command}_objects>)
    target_link_libraries(${command}_twin PRIVATE qmcli)
    set_target_properties(${command}_twin PROPERTIES OUTPUT_NAME ${command}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/qmkit)
    add_dependencies(${command} ${command}_twin)
    list(APPEND twins ${command}_twin)
  endforeach()
endif()

if(TARGET runmqsc)
  target_link_libraries(runmqsc PRIVATE PkgConfig::EDIT)
endif()

if(NATS_FOUND)
  target_include_directories(qmrelay_objects SYSTEM PRIVATE ${NATS_INCLUDE_DIRS})
  target_link_libraries(qmrelay PRIVATE PkgConfig::NATS)
endif()

set(QMKIT_COMMANDS ${commands} PARENT_SCOPE)
set(QMKIT_PROGRAMS ${programs} PARENT_SCOPE)
set(QMKIT_HARD_LINKS ${hard_links} PARENT_SCOPE)
set(QMKIT_TWINS ${twins} PARENT_SCOPE)
