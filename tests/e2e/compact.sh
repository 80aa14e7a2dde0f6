#!/usr/bin/env bash
# qmadmin compact returns space, leaves no removed body, and disturbs no other command.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM1
folder=$QM_HOME/qmgrs/QM1
mqsc QM1 <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(BULK) MAXDEPTH(999999)\nDEFINE QLOCAL(COPY)\nDEFINE QLOCAL(TAPPED) STREAMQ(COPY)\nDEFINE QLOCAL(LATER)'
traces() { cat "$folder"/* | grep -ac "$1" || true; }

seq -f 'bulk-secret-%090.0f' 100000 | qmput BULK QM1
put Q QM1 kept-1 neighbour-secret kept-2
put TAPPED QM1 shared-1 shared-secret shared-2
qmput Q QM1 --body lone-secret --property note=property-secret
qmput LATER QM1 --body expired-secret --expiry 1ms
head -c 2000000 /dev/urandom >big
qmput Q QM1 --file big
qmget Q QM1 --all --contains secret >/dev/null 2>&1
qmget TAPPED QM1 --all >/dev/null 2>&1
qmget COPY QM1 --contains secret >/dev/null
mqsc QM1 <<<"CLEAR QLOCAL(BULK)"
for secret in bulk neighbour shared expired; do
  (($(traces $secret-secret) > 0)) || fail "$secret-secret is gone before the compaction, so the test shows nothing"
done
before=$(qmbrowse Q QM1 --json | cksum)
(($(stat -c %s "$folder/store.db") > 12000000)) || fail "the store is small before the compaction"

says 0 "compacted QM1" qmadmin compact -m QM1
same "traces of removed messages" 0 "$(traces '[a-z]-secret')"
(($(stat -c %s "$folder/store.db") < 2300000)) || fail "the store is still large"
(($(stat -c %s "$folder/store.db-wal") >= 2097152)) || fail "the log has lost its reserve"
same "what was live" "$before" "$(qmbrowse Q QM1 --json | cksum)"
same "bodies that another queue shared" "shared-1 shared-2" "$(bodies COPY QM1)"
says 0 "is sound" qmadmin verify -m QM1

# A consumer that holds a message across a compaction removes it from the new file.
exits 0 qmget COPY QM1 --exec "qmadmin compact -m QM1"
same "after the get" shared-2 "$(bodies COPY QM1)"

# So does one that is waiting, and no put is lost beside compactions.
qmget LATER QM1 -n 60 --wait 60s >got 2>/dev/null &
getter=$!
(for n in $(seq 60); do qmput LATER QM1 --body "$n"; done; : >finished) &
until [ -e finished ]; do qmadmin compact -m QM1 2>/dev/null; done
wait $getter
same "beside compactions" "$(seq 60)" "$(cat got)"
