#!/usr/bin/env bash
# How many syncs each small job makes, and that plain sqlite3 recovers what a kill at any write leaves.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs strace sqlite3
strace -o /dev/null true 2>/dev/null || skip "may not trace processes"
cd "$scratch"
managers A B
connect A B
for name in A B; do mqsc $name <<<'DEFINE QLOCAL(Q)'; done
put Q@B A first

# syncs COMMAND...: with short logs, so that it makes no checkpoint.
syncs() {
  strace -f -qq -o trace -e trace=fsync,fdatasync,syncfs,sync,msync "$@" >/dev/null 2>&1 <<<body || fail "$*"
  grep -c sync trace || true
}
for name in A B; do
  qmadmin compact -m $name 2>/dev/null
  put Q $name ready
done
same "qmput" 1 "$(syncs qmput Q A)"
same "amqsput" 1 "$(syncs amqsput Q A)"
same "qmbrowse" 0 "$(syncs qmbrowse Q A)"
same "qmget" 1 "$(syncs qmget Q A)"
same "a put to another manager" 2 "$(syncs qmput Q@B A)"
same "and the next" 2 "$(syncs amqsput Q A 16 0 B)"

# A folder that cannot be synced.
says 71 "cannot sync a folder" strace -f -o /dev/null -e trace=fsync -e inject=fsync:error=EINVAL crtmqm C

# A failed sync says that the message may be stored.
says 74 "may be stored" strace -f -o /dev/null -e trace=fdatasync -e inject=fdatasync:error=EIO qmput Q A --body x
qmget Q A --all >/dev/null

head -c 700000 /dev/zero >large
cp -a "$QM_HOME" start
for ((nth = 1; ; nth += 2)); do
  rm -rf "$QM_HOME" && cp -a start "$QM_HOME"
  { strace -o /dev/null -e trace=pwrite64 -e inject=pwrite64:signal=KILL:when=$nth qmput Q A --file large && break; } 2>/dev/null
  found=$(sqlite3 "$QM_HOME/qmgrs/A/store.db" 'PRAGMA integrity_check' "SELECT depth FROM queue_depths WHERE queue='Q'" | xargs)
  same "after a kill at write $nth" "ok $(depth Q A)" "$found"
  says 0 "is sound" qmadmin verify -m A
done
((nth > 20)) || fail "only $nth writes were tried"
