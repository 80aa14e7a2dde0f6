# Fails if a file includes what its layer may not use: tools -> libqm -> storage, and never the other way.
# Inside libqm, each folder may include only those before it in `libqm_layers`.
# Run as: cmake -DROOT=SOURCE_FOLDER -P check_layers.cmake

cmake_minimum_required(VERSION 3.22)

set(libqm_layers base headers selector manager objects rights queues formats state routing delivery transport
                 define predict jobs channels relay messages topics mqsc pcf dead_letters reroute trace admin mqi)

# forbid(LAYER REGEX REASON [EXCEPT_REGEX])
function(forbid layer regex reason)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${layer}/*.h ${ROOT}/${layer}/*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include *[\"<](${regex})")
    foreach(include IN LISTS includes)
      if(NOT ARGN OR NOT "${file}: ${include}" MATCHES "${ARGN}")
        message(SEND_ERROR "${file}: ${include}\n${reason}")
      endif()
    endforeach()
  endforeach()
endfunction()

forbid(tools "storage/|sqlite|libqm/manager/transaction\\.h" "A command reaches the store only through libqm."
       "storage/model/|storage/files/writeback\\.h")
forbid(tools "CLI/" "CLI11 stays behind tools/common/command.h." "^tools/common/parser\\.cpp")
forbid(tools "nats/" "Only qmrelay uses NATS." "^tools/qmrelay")
forbid(libqm "sqlite|CLI/|nats/|tools/" "libqm holds no SQL and knows no command.")
forbid(storage "libqm/|CLI/|tools/" "storage knows no policy and no command.")
foreach(layer tools libqm storage)
  forbid(${layer} "\\.\\./" "Includes start at the project's root.")
endforeach()

set(above ${libqm_layers})
foreach(layer IN LISTS libqm_layers)
  list(POP_FRONT above)
  list(JOIN above "|" higher)
  forbid(libqm/${layer} "libqm/(${higher})/" "libqm/${layer} may include only the layers below it: see docs/architecture.md.")
endforeach()
file(GLOB entries RELATIVE ${ROOT}/libqm ${ROOT}/libqm/*)
foreach(entry IN LISTS entries)
  file(GLOB_RECURSE sources ${ROOT}/libqm/${entry}/*)
  if((sources OR entry MATCHES "\\.(h|cpp)$") AND NOT entry IN_LIST libqm_layers)
    message(SEND_ERROR "libqm/${entry} is in no layer. Give it a place in cmake/check_layers.cmake.")
  endif()
endforeach()
