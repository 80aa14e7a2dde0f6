# A .deb that depends on the system's libraries, and a tarball that carries its own. See scripts/package.

# The component "bundled" is installed only into the tarball.
configure_file(cmake/bundle_libraries.cmake.in bundle_libraries.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/bundle_libraries.cmake COMPONENT bundled EXCLUDE_FROM_ALL)
file(CONFIGURE OUTPUT package_options.cmake @ONLY CONTENT [[
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "@PROJECT_BINARY_DIR@;qmkit;bundled;/")
endif()
]])

set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/package_options.cmake)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME qmkit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The qmkit authors")
set(CPACK_PACKAGE_DESCRIPTION "Small commands that put, get, browse and reroute messages durably, with IBM MQ's
command names and MQSC. Each queue manager is a folder with one SQLite store.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
