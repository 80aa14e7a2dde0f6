#!/usr/bin/env bash
# Damage costs only what it touched, and qmadmin salvage keeps the rest.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs sqlite3 jq
cd "$scratch"
managers QM FAR
connect QM FAR
export QM_NAME=QM
folder=$QM_HOME/qmgrs/QM
mqsc FAR <<<'DEFINE QLOCAL(IN) MAXDEPTH(999999)'
mqsc QM <<'MQSC'
DEFINE QLOCAL(BULK) MAXDEPTH(999999)
DEFINE QLOCAL(OWN) DESCR('own-descriptors')
DEFINE QLOCAL(PAYROLL1)
DEFINE QALIAS(PAY) TARGET(PAYROLL0)
MQSC
seq -f 'order-%05g-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx' 5000 >orders
qmput BULK <orders
seq 1000 | sed 's/.*/{"body":"&","properties":{"n":"p&x"}}/' | qmput OWN --json
qmbrowse BULK --json | jq -r .id >ids
mqsc QM <<<'STOP CHANNEL(QM.FAR)'
# From a file, so that its blocks end where those of BULK do: a pause in a pipe would end one.
sed s/order/cargo/ orders >cargo
qmput IN@FAR <cargo 2>/dev/null
qmadmin compact 2>/dev/null
cp -a "$QM_HOME" sound
says 0 "is sound, so nothing has changed" qmadmin salvage --yes

start_again() { rm -rf "$QM_HOME" && cp -a sound "$QM_HOME"; }
# spoil TEXT [FILE]: changes the last byte of TEXT, wherever the file has it.
spoil() {
  local file=$folder/${2:-store.db} offset
  for offset in $(grep -abo -- "$1" "$file" | cut -d: -f1 || fail "no $1 in $file"); do
    printf '#' | dd of="$file" bs=1 seek=$((offset + ${#1} - 1)) conv=notrunc status=none
  done
}
damage() { start_again && spoil "$1"; }
is_sound() { says 0 "is sound" qmadmin verify; }

# A body: the messages before its block are delivered, and the rest of them after a salvage.
damage order-02500
says 74 "queue BULK: " qmadmin verify
[[ $output =~ ([0-9]+)\ messages\ \(ids\ ([0-9a-f]+)\ to\ ([0-9a-f]+)\) ]] || fail "no ids in [$output]"
lost=${BASH_REMATCH[1]} named=${BASH_REMATCH[0]} first=$(grep -n "${BASH_REMATCH[2]}" ids | cut -d: -f1)
exits 64 qmadmin salvage
says 3 "would salvage" qmadmin salvage --dry-run
same "as JSON" "BULK $lost" "$(qmadmin salvage --dry-run --json 2>/dev/null | jq -r 'select(.ids) | "\(.queue) \(.count)"')"
exits 74 bash -c 'qmbrowse BULK --bodies >browsed'
exits 74 bash -c 'qmget BULK --all >got'
head -n $((first - 1)) orders | cmp - got
cmp got browsed
qmput BULK --body later
cp "$folder/store.db" damaged
says 3 "lost from queue BULK: $named" qmadmin salvage --yes
cmp damaged "$folder/damaged.1/store.db"
is_sound
{ tail -n +$((first + lost)) orders && echo later; } | cmp - <(qmget BULK --all)

# A descriptor: purge, CLEAR and DELETE all get past it, and leave a sound store.
for way in purge 'CLEAR QLOCAL(OWN)' 'DELETE QLOCAL(OWN) PURGE'; do
  damage p500x
  says 74 "queue OWN: " qmadmin verify
  same "the first message" 1 "$(qmget OWN)"
  if [ "$way" = purge ]; then says 0 999 qmadmin purge OWN --yes; else mqsc QM <<<"$way"; fi
  is_sound
done

# A channel sends what is before the damage.
damage cargo-02500
runmqsc <<<'START CHANNEL(QM.FAR)' >/dev/null 2>&1
same "what has crossed" $((first - 1)) "$(depth IN FAR)"
exits 3 qmadmin salvage --yes
qmchannel run --resend
same "after the salvage" $((5000 - lost)) "$(depth IN FAR)"

# A definition blocks only itself, and a queue keeps its messages without one.
damage PAYROLL0
says 74 "the queue record 'PAY' fails" qmput PAY --body wages
qmput PAYROLL1 --body wages
damage own-descriptors
says 3 "queue OWN is defined anew" qmadmin salvage --yes
same "its messages" 1000 "$(depth OWN QM)"
damage PAYROLL1
says 74 "fails its checksum" qmput PAYROLL1 --body wages
start_again
sqlite3 "$folder/store.db" "UPDATE lane SET depth=1 WHERE queue='OWN'; UPDATE record SET value=x'00' WHERE kind IN ('manager','qmgr')"
says 3 "has a new key" qmadmin salvage --yes
[[ $output =~ SALVAGED\.[0-9]+ ]] || fail "no queue for the strays in [$output]"
same "the strays" 1000 "$(depth "${BASH_REMATCH[0]}" QM)"

# A file that is cut short, or has lost its first page.
start_again
truncate -s $(($(stat -c %s "$folder/store.db") / 3)) "$folder/store.db"
exits 74 qmadmin verify
exits 3 qmadmin salvage --yes
is_sound
start_again
dd if=/dev/zero of="$folder/store.db" bs=8192 count=1 conv=notrunc status=none
says 0 "nothing lost" qmadmin salvage --yes
qmbrowse BULK --bodies | cmp - orders

# A header that forbids writing.
start_again
printf '\3' | dd of="$folder/store.db" bs=1 seek=18 conv=notrunc status=none
says 74 "the header of" qmadmin verify
says 0 "nothing lost" qmadmin salvage --yes
qmput PAYROLL1 --body wages

# A frame in the middle of the log. SQLite alone would drop all that follows it.
start_again
for body in before in-the-frame after; do qmput PAYROLL1 --file <(echo "$body" && head -c 9000 /dev/zero); done
spoil in-the-frame store.db-wal
says 74 "commits are missing" qmput PAYROLL1 --body more
says 74 "commits are missing" qmbrowse PAYROLL1
says 3 "lost from queue PAYROLL1: 1 message" qmadmin salvage --yes
same "the others" "before after" "$(qmget PAYROLL1 --all 2>/dev/null | tr -d '\0' | xargs)"

# A frame that no longer says which page it held, so that a definition goes back to what it was.
mqsc QM <<<"ALTER QLOCAL(OWN) DESCR('only-in-the-log')"
qmput PAYROLL1 --body after
frame=$(($(sqlite3 -readonly "$folder/store.db" 'PRAGMA page_size') + 24))
grep -abo only-in-the-log "$folder/store.db-wal" | cut -d: -f1 | while read -r offset; do
  dd if=/dev/zero of="$folder/store.db-wal" bs=1 count=12 seek=$((offset - (offset - 32) % frame)) conv=notrunc status=none
done
says 3 "lost: 1 page" qmadmin salvage --yes

# A frame whose page number alone is damaged replaces no other page. Page 2 has the manager's key.
key=$(qmchannel key)
qmput PAYROLL1 --body misnumbered
qmput PAYROLL1 --body after
offset=$(grep -abo misnumbered "$folder/store.db-wal" | head -1 | cut -d: -f1)
printf '\0\0\0\2' | dd of="$folder/store.db-wal" bs=1 seek=$((offset - (offset - 32) % frame)) conv=notrunc status=none
exits 3 qmadmin salvage --yes
same "the key" "$key" "$(qmchannel key)"
has "the frame's own page" misnumbered "$(bodies PAYROLL1 QM)"

# A command that has the store open hides a bad frame from SQLite.
qmget OWN --follow --correl-id ff &
eventually asleep $!
for body in hidden-frame after; do qmput PAYROLL1 --body $body; done
spoil hidden-frame store.db-wal
says 74 "the log is damaged" qmadmin verify
kill $!
wait $! || true
exits 3 qmadmin salvage --yes

# A copy that is not in WAL mode is no damage.
sqlite3 -readonly "$folder/store.db" "VACUUM INTO '$scratch/copy.db'"
rm "$folder"/store.db*
cp "$scratch/copy.db" "$folder/store.db"
qmput PAYROLL1 --body copied
is_sound

# A log that somebody has deleted.
qmput PAYROLL1 --body gone
rm "$folder/store.db-wal"
says 74 "commits are missing" qmbrowse PAYROLL1
says 3 "lost: the last" qmadmin salvage --yes
is_sound
