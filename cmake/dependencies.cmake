# Third-party libraries. The compiled ones come as two sets: shared for libqm.so, archives for the static commands.
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET sqlite3>=3.37 libsodium libpcre2-8 libxxhash)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
# Only qmrelay uses it, and is not built without it.
pkg_check_modules(NATS IMPORTED_TARGET libnats>=3.4)

add_library(qmkit_archives INTERFACE)
target_link_directories(qmkit_archives INTERFACE ${LIBRARIES_STATIC_LIBRARY_DIRS})
target_link_libraries(qmkit_archives INTERFACE ${LIBRARIES_LIBRARIES} m)
