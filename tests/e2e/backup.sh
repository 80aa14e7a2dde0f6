#!/usr/bin/env bash
# qmadmin backup and restore.
source "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM1 QM2
mqsc QM1 <<<$'DEFINE QLOCAL(Q) MAXDEPTH(999999999)\nDEFINE QLOCAL(BIG)\nDEFINE QLOCAL(IDLE)'
put Q QM1 a b c
head -c 3000000 /dev/urandom >big
qmput BIG QM1 --file big --priority 7 --property k=v
state() { dmpmqcfg -m QM1; qmbrowse Q QM1 --json; qmbrowse BIG QM1 --json | cksum; }
before=$(state)

umask 000
says 0 "with 4 messages" qmadmin backup one -m QM1
umask 022
same "a backup's permissions" 600 "$(stat -c %a one)"
says 0 "is sound" qmadmin verify one
sum=$(cksum <one)
says 65 "--force" qmadmin backup one -m QM2
says 65 "not a regular file" qmadmin backup . -m QM1 --force
says 65 "no folder" qmadmin backup missing/one -m QM1
says 65 "own files" qmadmin backup "$QM_HOME/qmgrs/QM1/store.db" -m QM1 --force
exits 64 qmadmin backup - -m QM1
exits 0 qmadmin backup two -m QM2
exits 0 qmadmin backup two -m QM1 --force

lost_id=$(qmput Q QM1 --body later --print-ids)
says 65 "--force" qmadmin restore one -m QM1
says 65 "backup of QM1" qmadmin restore one -m QM2 --force

# Bad files change nothing.
: >empty
head -c 100000 one >short
flipped() { cp one "$1"; printf X | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
flipped bad-record "$(grep -abo 999999999 one | tail -1 | cut -d: -f1)"
cp one bad-body
dd if=/dev/zero of=bad-body bs=1 seek=2000000 count=8 conv=notrunc status=none
cp "$QM_HOME/qmgrs/QM1/store.db" store
for file in empty short big bad-record bad-body store missing .; do
  exits 65 qmadmin restore "$file" --force
done
flipped newer 63
says 65 "format version" qmadmin restore newer --force
says 74 "checksum" qmadmin verify bad-record
same "after refusals" "a b c later" "$(bodies Q QM1)"

chmod 400 one
says 0 "restored QM1, with 4 messages" qmadmin restore one -m QM1 --force
(($(stat -c %s "$QM_HOME/qmgrs/QM1/store.db-wal") >= 2097152)) || fail "the log has lost its reserve"
same "restored" "$before" "$(state)"
same "the backup afterwards" "$sum" "$(cksum <one)"
new_id=$(qmput Q QM1 --body new --print-ids)
[ "${new_id:0:32}" != "${lost_id:0:32}" ] || fail "a restored manager gives out ids of the same series"
same "the trail" restore "$(qmadmin audit -m QM1 --json | tail -1 | jq -r .action)"

# Over a damaged store, an emptied folder and no manager at all, and in another home.
folder=$QM_HOME/qmgrs/QM1
head -c 9000 /dev/urandom | dd of="$folder/store.db" conv=notrunc status=none
exits 74 qmadmin backup three -m QM1
exits 0 qmadmin restore one --force
same "over a damaged store" "$before" "$(state)"
rm "$folder/store.db"
exits 0 qmadmin restore one
same "over a missing store" "$before" "$(state)"
endmqm -z -i QM1
dltmqm -z QM1
exits 0 qmadmin restore one
same "after dltmqm" "$before" "$(state)"
same "in another home" "$before" "$(export QM_HOME=$scratch/other && qmadmin restore one 2>/dev/null && state)"
endmqm -i QM1 2>/dev/null
exits 0 qmadmin restore one --force
says 0 "Ended" dspmq -m QM1
exits 0 strmqm QM1

# A consumer that holds a message across a restore removes nothing from the restored store.
says 75 "restored" qmget Q QM1 --exec "qmadmin restore one --force"
same "after an interrupted get" "a b c" "$(bodies Q QM1)"

# A backup beside puts, gets and compactions is the queue at one instant: a run of numbers without a gap.
mqsc QM1 <<<"CLEAR QLOCAL(Q)"
seq -f '%0200.0f' 100000 | qmput Q QM1
for ((n = 100000; ; n += 500)); do
  seq -f '%0200.0f' $((n + 1)) $((n + 500)) | qmput Q QM1
  qmget Q QM1 -n 400 >/dev/null 2>&1
  qmadmin compact -m QM1 2>/dev/null
  : >busy
  [ ! -e stop ] || break
done &
eventually test -e busy
exits 0 qmadmin backup live -m QM1
: >stop
wait $!
QM_HOME=$scratch/other qmadmin restore live --force 2>/dev/null
QM_HOME=$scratch/other qmget Q QM1 --all 2>/dev/null |
  awk 'NR > 1 && $1 != last + 1 { gap = 1 } { last = $1 } END { exit gap || NR < 1000 }' || fail "the live backup has a gap"

# Messages that waited for a channel may have gone since, so they wait for the operator.
connect QM1 QM2
mqsc QM2 <<<"DEFINE QLOCAL(FAR)"
mqsc QM1 <<<$'CLEAR QLOCAL(Q)\nSTOP CHANNEL(QM1.QM2)'
put FAR@QM2 QM1 once 2>/dev/null
exits 0 qmadmin backup waiting -m QM1
mqsc QM1 <<<"START CHANNEL(QM1.QM2)"
exits 0 qmadmin restore waiting --force
runmqsc QM1 <<<"START CHANNEL(QM1.QM2)" >/dev/null 2>&1
same "not repeated" once "$(bodies FAR QM2)"
says 0 "restored from a backup" runmqsc QM1 <<<"DISPLAY CHSTATUS(QM1.QM2)"
exits 0 qmadmin purge QM2 -m QM1 --yes
mqsc QM1 <<<"RESET CHANNEL(QM1.QM2)"
put FAR@QM2 QM1 next
same "after RESET" "once next" "$(bodies FAR QM2)"

# A receiver that has been put back lacks what it acknowledged, and its sender says so.
exits 0 qmadmin backup receiver -m QM2
put FAR@QM2 QM1 lost
exits 0 qmadmin restore receiver --force
says 0 "earlier state" qmput FAR@QM2 QM1 --body held
says 0 "may arrive twice" runmqsc QM1 <<<"RESET CHANNEL(QM1.QM2)"
same "after the receiver's restore" "once next held" "$(bodies FAR QM2)"

same "files left behind" "" "$(find . -name '.qmkit-*' -o -name '.draft-*')"
