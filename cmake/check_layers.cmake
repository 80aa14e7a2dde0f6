# Fails if a file includes what its layer may not use: tools -> libqm -> storage, and never the other way.
# Run as: cmake -DROOT=SOURCE_FOLDER -P check_layers.cmake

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
       "storage/model/")
forbid(tools "CLI/" "CLI11 stays behind tools/common/command.h." "^tools/common/parser\\.cpp")
forbid(tools "nats/" "Only qmrelay uses NATS." "^tools/qmrelay")
forbid(libqm "sqlite|CLI/|nats/|tools/" "libqm holds no SQL and knows no command.")
forbid(storage "libqm/|CLI/|tools/" "storage knows no policy and no command.")
foreach(layer tools libqm storage)
  forbid(${layer} "\\.\\./" "Includes start at the project's root.")
endforeach()
