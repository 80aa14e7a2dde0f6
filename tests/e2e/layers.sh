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
exits 0 check libqm/routing '"storage/store.h"'
for include in '"storage/store.h"' '"libqm/manager/transaction.h"' '<sqlite3.h>' '<CLI/App.hpp>' '"../../storage/store.h"'; do
  says 1 tools/part/file.cpp check tools "$include"
done
says 1 libqm/routing/part/file.cpp check libqm/routing '<sqlite3.h>'
says 1 libqm/routing/part/file.cpp check libqm/routing '"tools/common/output.h"'
says 1 storage/part/file.cpp check storage '"libqm/base/error.h"'

exits 0 check libqm/routing '"libqm/objects/catalog.h"'
exits 0 check libqm/routing '"libqm/routing/resolve.h"'
says 1 "only the layers below" check libqm/routing '"libqm/delivery/delivery.h"'
says 1 "only the layers below" check libqm/base '<libqm/admin/backup.h>'
says 1 "in no layer" check libqm/novel '"libqm/base/error.h"'
