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
add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>:LINKER:-Bsymbolic-functions>")
# An RPATH, unlike a RUNPATH, also serves the libraries that a library needs: the tarball relies on that.
add_link_options(LINKER:--gc-sections,--as-needed,--disable-new-dtags)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND QMKIT_UNITY)
  # g++ takes a source file that a unit includes for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # When it optimises, g++ 12 raises these falsely inside std::string and std::optional.
  add_compile_options("$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-Wno-array-bounds;-Wno-restrict;-Wno-stringop-overread;-Wno-maybe-uninitialized>")
endif()
if(QMKIT_WERROR)
  add_compile_options(-Werror)
endif()

# qmkit_sources(VAR): every source file in and below the current folder.
macro(qmkit_sources var)
  file(GLOB_RECURSE ${var} CONFIGURE_DEPENDS *.cpp)
endmacro()

# qmkit_unite(TARGET [SOURCE_TO_KEEP_APART...]): with QMKIT_UNITY, compiles each folder's sources as one unit.
function(qmkit_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${QMKIT_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    cmake_path(GET relative PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    if(NOT relative IN_LIST ARGN)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
