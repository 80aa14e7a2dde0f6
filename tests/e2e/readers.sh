#!/usr/bin/env bash
# Readers hold up no writer, no writer holds up a reader, and Ctrl-Z leaves no lock held.
if [ -z "${IN_PRIVATE_MOUNTS:-}" ] && unshare --map-root-user --mount true 2>/dev/null; then
  IN_PRIVATE_MOUNTS=1 exec unshare --map-root-user --mount bash "$0"
fi
source "$(dirname "$0")/lib.sh"
needs sqlite3 jq
cd "$scratch"
managers QM FAR
connect QM FAR
export QM_NAME=QM QM_LOCK_WAIT=5s
store=$QM_HOME/qmgrs/QM/store.db
mqsc QM <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(OTHER)\nALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
put Q QM one two

every_reader() {
  same "browse" "one two" "$(bodies Q QM)"
  says 0 "CURDEPTH(2)" runmqsc <<<'DISPLAY QSTATUS(Q) CURDEPTH'
  says 0 "QLOCAL('Q')" dmpmqcfg -m QM
  says 0 "is sound" qmadmin verify
  says 0 "backed up" qmadmin backup backup --force
  says 0 "delivered to Q" qmtrace Q QM
  says 0 "OTHER" qmreroute plan Q -m QM --all --to OTHER
  says 0 "QM" qmstat
  says 0 "QM.FAR" qmchannel status -m QM
  says 0 "Running" dspmq
  says 0 "create" qmadmin audit
  exits 0 qmdlq summary -m QM
}

# A writer that is frozen in its turn.
runmqsc >/dev/null < <(yes "ALTER QLOCAL(OTHER) DESCR('busy')" 2>/dev/null) &
writer=$!
eventually stopped_in_transaction $writer
QM_LOCK_WAIT=0.2 every_reader
kill -KILL $writer
exits 137 wait $writer

# Ctrl-Z stops that writer only between its turns, and takes a waiter out of the line.
set -m
runmqsc >/dev/null < <(yes "ALTER QLOCAL(OTHER) DESCR('busy')" 2>/dev/null) &
writer=$!
set +m
for _ in {1..8}; do
  sleep 0.03
  kill -TSTP $writer
  eventually is_stopped $writer
  qmput OTHER --body x
  kill -CONT $writer
done
eventually stopped_in_transaction $writer
set -m
QM_LOCK_WAIT=60s qmput OTHER --body waited &
waiter=$!
set +m
# The lock that the next in line holds is as long as its process id.
is_waiting() { grep -q "OFDLCK.* 0 $(($1 - 1))\$" /proc/locks; }
eventually is_waiting $waiter
kill -TSTP $waiter
eventually is_stopped $waiter
kill -KILL $writer
qmput OTHER --body past
kill -CONT $waiter
wait -f $waiter
same "the order" "past waited" "$(qmget OTHER --all | tail -2 | xargs)"

# A reader that stays open sees one instant, and keeps the log from being reused until it goes.
mkfifo questions
sqlite3 -readonly -cmd '.timeout 5000' "$store" <questions >answers &
exec 3>questions
echo "BEGIN; SELECT depth FROM queue_depths WHERE queue='OTHER';" >&3
eventually test -s answers
for n in {1..9}; do head -c 500000 /dev/zero | qmput OTHER --file -; done
(($(stat -c %s "$store-wal") > 4000000)) || fail "the log was reused under a reader"
says 0 "compacted" qmadmin compact
qmput OTHER --body "$n"
echo "SELECT depth FROM queue_depths WHERE queue='OTHER';" >&3
exec 3>&-
wait $!
same "what the reader saw" "0 0" "$(xargs <answers)"
same "what was put meanwhile" 10 "$(depth OTHER QM)"

# Plain sqlite3 deletes the log as it closes. The next writer makes its reserve again.
sqlite3 "$store" 'PRAGMA integrity_check' >/dev/null
[ ! -e "$store-wal" ] || fail "sqlite3 kept the log, so the test shows nothing"
qmput OTHER --body x
(($(stat -c %s "$store-wal") >= 3000000)) || fail "the log has no reserve"

# A copy, and the manager that it was taken from, give out different ids.
cp -a "$QM_HOME" copy
ids=$(qmput OTHER --body x --print-ids && QM_HOME=copy qmput OTHER --body x --print-ids)
same "different ids" 2 "$(sort -u <<<"$ids" | wc -l)"

[ -n "${IN_PRIVATE_MOUNTS:-}" ] || skip "may not make a mount namespace"
mkdir 'read only?'
mount --bind -o ro copy 'read only?' || skip "may not mount"
trap 'umount --lazy "$scratch/read only?"; clean_up' EXIT
export QM_HOME="$scratch/read only?"
for missing in nothing store.db-shm lock; do
  rm -f "copy/qmgrs/QM/$missing"
  every_reader
  same "commits that only the log holds" 12 "$(depth OTHER QM)"
done
sqlite3 copy/qmgrs/QM/store.db 'PRAGMA wal_checkpoint' >/dev/null
every_reader
says 74 "Read-only" qmput Q --body x
