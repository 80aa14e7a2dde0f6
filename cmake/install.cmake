# What `cmake --install` puts where. Every path between the parts is relative, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(private_libdir ${CMAKE_INSTALL_LIBDIR}/qmkit)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(qm PROPERTIES VERSION ${PROJECT_VERSION} INSTALL_RPATH "$ORIGIN/qmkit"
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(command IN LISTS QMKIT_PROGRAMS)
  get_target_property(libraries ${command} LINK_LIBRARIES)
  if(qmcli IN_LIST libraries)
    set_target_properties(${command} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}/qmkit;$ORIGIN/${bin_to_lib}")
  endif()
endforeach()

install(TARGETS ${QMKIT_PROGRAMS})
# A static command finds its twin from its own place, so this folder is not GNUInstallDirs' to choose.
cmake_path(REPLACE_FILENAME CMAKE_INSTALL_BINDIR libexec/qmkit OUTPUT_VARIABLE twin_dir)
cmake_path(ABSOLUTE_PATH twin_dir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_twin_dir)
file(RELATIVE_PATH twin_to_lib ${full_twin_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(twin IN LISTS QMKIT_TWINS)
  set_target_properties(${twin} PROPERTIES INSTALL_RPATH "$ORIGIN/${twin_to_lib}/qmkit;$ORIGIN/${twin_to_lib}")
  install(TARGETS ${twin} DESTINATION ${twin_dir})
endforeach()
install(TARGETS qmcli qmcore LIBRARY DESTINATION ${private_libdir})

# libqm, its headers and its CMake package.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/qmkit)
target_compile_features(qm INTERFACE cxx_std_20)
install(TARGETS qm EXPORT qmkit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/qmkit)
# The last two hold plain values, which storage shares. cmake/public_symbols.map lists what the others declare.
foreach(header libqm/base/backoff.h libqm/base/error.h libqm/base/reason.h libqm/manager/home.h libqm/manager/manager.h
               libqm/queues/message.h libqm/queues/selection.h libqm/channels/forward.h libqm/messages/browse.h
               libqm/messages/get.h libqm/messages/put.h libqm/messages/unit_of_work.h libqm/mqsc/run.h
               storage/model/descriptor.h storage/model/time.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/qmkit/${folder})
endforeach()
install(EXPORT qmkit NAMESPACE qmkit:: FILE qmkit-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(qmkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/qmkit-config-version.cmake DESTINATION ${package_dir})

# The MQI library is kept off the loader's own path, where it could take the place of IBM's by surprise.
# Programs reach it through the links in lib64 of IBM's layout, and its $ORIGIN is then that folder.
set(mqi_includedir ${CMAKE_INSTALL_INCLUDEDIR}/qmkit-mqi)
set_target_properties(mqm PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libdir}")
install(TARGETS mqm LIBRARY DESTINATION ${private_libdir})
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/mqi/ DESTINATION ${mqi_includedir} FILES_MATCHING PATTERN *.h)

# The manual.
foreach(section 1 5 7)
  file(GLOB pages CONFIGURE_DEPENDS man/*.${section})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

install(FILES completions/qmkit.bash completions/qmkit.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/qmkit)

configure_file(cmake/install_links.cmake.in install_links.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/install_links.cmake)
