# Writes the rows of libqm/base/mqi_constants.cpp, from the table of IBM's names and numbers.
set(table ${PROJECT_SOURCE_DIR}/libqm/base/mqi_constants.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^MQ(AT|FB|MT|PER|RC|RCCF)_")
list(TRANSFORM rows REPLACE "^([A-Z0-9_]+)\t[a-z]+\tint\t(-?[0-9]+)\t.*" "{\"\\1\", \\2},\n")
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/mqi_constants.inc CONTENT "${rows}")

# Writes mqi_numbers.h, which gives libqm/pcf each integer constant under its own name.
file(STRINGS ${table} rows REGEX "^[A-Z0-9_]+\tcmq(c|cfc|xc)\tint\t")
list(TRANSFORM rows REPLACE "^([A-Z0-9_]+)\t[a-z]+\tint\t(-?[0-9]+)\t.*" "inline constexpr auto \\1 = \\2@end@\n")
list(JOIN rows "" rows)
set(end ";")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/mqi_numbers.h
     CONTENT "#pragma once\nnamespace qm::pcf {\n${rows}}\n")
