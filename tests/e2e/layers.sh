#!/usr/bin/env bash
# The build's check of the direction of includes refuses what it should, and nothing else.
source "$(dirname "$0")/lib.sh"
needs cmake

# check LAYER INCLUDE
check() {
  rm -rf "$scratch/tree"
  mkdir -p "$scratch/tree/$1/part"
  echo "#include $2" >"$scratch/tree/$1/part/file.cpp"
  cmake -DROOT="$scratch/tree" -P "$project/cmake/check_layers.cmake"
}

exits 0 check tools '"storage/model/time.h"'
exits 0 check libqm '"storage/store.h"'
for include in '"storage/store.h"' '"libqm/manager/transaction.h"' '<sqlite3.h>' '<CLI/App.hpp>' '"../../storage/store.h"'; do
  says 1 tools/part/file.cpp check tools "$include"
done
says 1 libqm/part/file.cpp check libqm '<sqlite3.h>'
says 1 libqm/part/file.cpp check libqm '"tools/common/output.h"'
says 1 storage/part/file.cpp check storage '"libqm/base/error.h"'
