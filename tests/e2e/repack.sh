#!/usr/bin/env bash
# A few old messages do not pin the bodies that were put beside them, in the store or in a backup.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM
export QM_NAME=QM
mqsc QM <<<$'DEFINE QLOCAL(Q) MAXDEPTH(999999)\nDEFINE QLOCAL(OLD)'

for round in {1..8}; do
  seq -f "$round-%01000.0f" 6000 | qmput Q
  qmreroute run Q --match '[05]0$' --to OLD --yes >/dev/null 2>&1
  qmbrowse OLD --bodies >kept
  qmget Q --all >/dev/null
  qmbrowse OLD --bodies | cmp - kept
done
size=$(stat -c %s "$QM_HOME/qmgrs/QM/store.db")
((size < 18000000)) || fail "$(wc -c <kept) bytes of messages hold $size"
says 0 "is sound" qmadmin verify

# Short messages that were put between long ones, whether they stay or move.
for way in stay move; do
  qmadmin purge '*' --yes >/dev/null 2>&1
  qmadmin compact 2>/dev/null
  for round in {1..5}; do
    seq -f $'%060000.0f\nshort' 100 | qmput Q
    [ $way = stay ] || qmreroute run Q --contains short --to OLD --yes >/dev/null 2>&1
    qmget Q --all --contains 000 >/dev/null
  done
  same "the short ones that $way" 500 "$({ qmbrowse Q --bodies && qmbrowse OLD --bodies; } | grep -cx short)"
  size=$(stat -c %s "$QM_HOME/qmgrs/QM/store.db")
  ((size < 18000000)) || fail "500 short messages that $way hold $size bytes"
done

put Q QM card-4000-1111 still-here
qmget Q >/dev/null
qmadmin backup backup 2>/dev/null
same "bodies in the backup" still-here "$(grep -ao 'card-4000-1111\|still-here' backup)"
