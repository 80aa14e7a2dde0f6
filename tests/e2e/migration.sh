#!/usr/bin/env bash
# A store of format 1 migrates on first use, whatever its journal holds, and can be browsed until it can.
# labels: faults
if [ -z "${IN_PRIVATE_MOUNTS:-}" ] && unshare --map-root-user --mount true 2>/dev/null; then
  IN_PRIVATE_MOUNTS=1 exec unshare --map-root-user --mount bash "$0"
fi
source "$(dirname "$0")/lib.sh"
needs sqlite3 python3
cd "$scratch"
export QM_NAME=A

old_store() {
  folder=$QM_HOME/qmgrs/A journal=$QM_HOME/qmgrs/A/store.db-journal
  rm -rf "$folder" && mkdir -p "$folder" "$QM_HOME/spool/A"
  gunzip <"$project/tests/fixtures/format-1/crashed.db.gz" >"$folder/store.db"
  gunzip <"$project/tests/fixtures/format-1/crashed.db-journal.gz" >"$journal"
}
numbers() { qmbrowse IN --bodies | cut -d: -f1 | paste -sd' '; }
dozen=$(seq -s' ' 0 11)
# bytes NUMBER: as four, the highest first.
bytes() { printf '%b' "$(printf %08x "$1" | sed 's/../\\x&/g')"; }
# name_a_file PATH: ends the journal as a body could, with what SQLite takes for the name of a super-journal.
name_a_file() {
  { printf %s "$1" && bytes ${#1} && bytes $(($(printf %s "$1" | od -An -v -tu1 | xargs | tr ' ' +))); } >>"$journal"
  printf '\xd9\xd5\x05\xf9\x20\xa1\x63\xd7' >>"$journal"
}

old_store
same "after the rollback" "$dozen" "$(numbers)"
same "the format" "2 wal" "$(sqlite3 -readonly "$folder/store.db" 'PRAGMA user_version' 'PRAGMA journal_mode' | xargs)"
[ ! -e "$journal" ] || fail "the journal is still there"
says 0 "is sound" qmadmin verify

echo keep >bystander
for name in "$scratch/bystander" "$scratch/missing"; do
  old_store
  name_a_file "$name"
  same "with a journal that names $name" "$dozen" "$(numbers)"
done
same "the file that a body named" keep "$(cat bystander)"

# A journal that fails its seal was torn before the database was touched, and must not be played.
old_store
sqlite3 "$folder/store.db" 'PRAGMA user_version' >/dev/null
gunzip <"$project/tests/fixtures/format-1/crashed.db-journal.gz" >"$journal"
printf '?' | dd of="$journal" bs=1 seek=516 conv=notrunc status=none
same "with a torn journal" "$dozen" "$(numbers)"
says 0 "is sound" qmadmin verify

old_store
pids=()
for n in {1..6}; do qmput IN --body "$n" & pids+=($!); done
for pid in "${pids[@]}"; do wait "$pid"; done
same "six first users at once" 18 "$(depth IN A)"

# It is put off for a consumer of 0.1.0, which locks this byte while it holds a message.
old_store
python3 -c 'import fcntl, sys, time
lock = open(sys.argv[1], "a"); fcntl.lockf(lock, fcntl.LOCK_EX, 1, 1 << 40); open("held", "w"); time.sleep(60)' "$folder/lock" &
consumer=$!
eventually test -e held
says 75 "a consumer of qmkit 0.1.0" qmget IN
kill $consumer
wait $consumer || true
qmput IN --body 12:
same "once the consumer has gone" "$dozen 12" "$(numbers)"

# Damage keeps it at format 1, where the rest can be read, until a salvage.
old_store
sqlite3 "$folder/store.db" "UPDATE block SET data=x'78'"
says 74 "qmadmin salvage" qmput IN --body x
says 0 "QUEUE(IN)" runmqsc <<<'DISPLAY QLOCAL(IN)'
says 3 "lost from queue IN: 12 messages" qmadmin salvage --yes
qmput IN --body x

[ -n "${IN_PRIVATE_MOUNTS:-}" ] || skip "may not make a mount namespace"
mkdir disk
mount -t tmpfs -o size=8m tmpfs disk || skip "may not mount a tmpfs"
trap 'umount --lazy "$scratch/disk"; clean_up' EXIT
export QM_HOME=$scratch/disk/home

old_store
mount -o remount,ro disk
same "read-only" "$dozen" "$(numbers)"
says 0 "is sound" qmadmin verify
says 74 "Read-only" qmget IN
mount -o remount,rw disk

cat /dev/zero >disk/filler 2>/dev/null || true
same "on a full disk" "$dozen" "$(numbers)"
cat /dev/zero >>disk/filler 2>/dev/null || true
says 74 "until it is migrated" qmput IN --body x
rm disk/filler
qmput IN --body 12:
same "once there is room" "$dozen 12" "$(numbers)"
