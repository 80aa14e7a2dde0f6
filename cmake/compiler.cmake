# Language level, warnings and output folders, for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections -fno-semantic-interposition)
# An RPATH, unlike a RUNPATH, also serves the libraries that a library needs: the tarball relies on that.
add_link_options(LINKER:--gc-sections,--as-needed,--disable-new-dtags)
if(QMKIT_WERROR)
  add_compile_options(-Werror)
endif()

# qmkit_sources(VAR): every source file in and below the current folder.
macro(qmkit_sources var)
  file(GLOB_RECURSE ${var} CONFIGURE_DEPENDS *.cpp)
endmacro()
