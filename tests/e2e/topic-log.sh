#!/usr/bin/env bash
# A topic's log: offsets, reading from a place, following, retention, and shared bodies.
. "$(dirname "$0")/lib.sh"
needs jq
managers A B
connect B A
mqsc A <<<"DEFINE TOPIC(ORDERS) TOPICSTR('orders')
DEFINE TOPIC(EU) TOPICSTR('orders/eu')"
publish() { printf '%s\n' "${@:2}" | qmput --topic "$1" A; }
log() { qmbrowse --topic "$1" A --json "${@:2}" | jq -r '"\(.offset):\(.body)"' | paste -sd' '; }

publish orders a b
middle=$(date -u +%FT%T.%6NZ)
qmput --topic orders/eu/fr A --body c --priority 9
publish orders/us d
says 0 "nobody received" publish ordersx e
same "the log covers what is beneath it" "0:a 1:b 2:c 3:d" "$(log orders)"
same "each topic has its own" "0:c" "$(log orders/eu)"
same "by name" "0:c" "$(log EU)"
same "part of a log" "3:d" "$(log orders/us)"
same "from an offset" "1:b 2:c" "$(log orders --from 1 -n 2)"
same "from a time" "2:c 3:d" "$(log orders --from "$middle")"
same "from the end" "" "$(log orders --from 4)"
same selection "1:b" "$(log orders --contains b)"
same count 4 "$(qmbrowse --topic orders A --count)"
has table orders/eu/fr "$(qmbrowse --topic orders A)"
says 65 "holds 0 to 3" qmbrowse --topic orders A --from 5
says 64 "no place" qmbrowse --topic orders A --from yesterday
says 69 "Did you mean orders?" qmbrowse --topic ordres A
says 69 "SYSTEM topic" qmbrowse --topic SYSTEM.ADMIN.TOPIC A
exits 64 qmbrowse SYSTEM.DEAD.LETTER.QUEUE A --from 0

qmbrowse --topic orders A --from 3 --follow -n 3 --bodies >"$scratch/followed" &
eventually grep -qs d "$scratch/followed"
publish orders f g h
wait $!
same follow "d f g" "$(paste -sd' ' "$scratch/followed")"

# Messages that were picked from a batch leave no gaps in the offsets.
mqsc A <<<"DEFINE TOPIC(PICKED) TOPICSTR('picked')
DEFINE QALIAS(TO.PICKED) TARGTYPE(TOPIC) TARGET(PICKED)"
mqsc B <<<"STOP CHANNEL(B.A)"
put TO.PICKED@A B x1 y2 x3 x4 y5 x6 2>/dev/null
qmget A B --contains y --all >/dev/null
mqsc B <<<"START CHANNEL(B.A)"
same gaps "0:x1 1:x3 2:x4 3:x6" "$(log picked)"

# Retention by size drops the oldest, and offsets go on.
mqsc A <<<"DEFINE TOPIC(SMALL) TOPICSTR('small') LOGSIZE(2)"
seq 1000 1999 | qmput --topic small A
kept=$(qmbrowse --topic small A --count)
((kept > 100 && kept * 4 <= 2048)) || fail "2 KiB hold $kept messages"
same newest "999:1999" "$(log small --from 999)"
says 0 "offsets 0 to $((999 - kept))" qmbrowse --topic small A --from 0 --count

# Retention by age.
mqsc A <<<"ALTER TOPIC(SMALL) LOGAGE(1)"
emptied() { [ "$(qmbrowse --topic small A --count)" = 0 ]; }
eventually emptied
has size "LOGBYTES(0)" "$(runmqsc A <<<"DISPLAY TPSTATUS('small')")"
mqsc A <<<"ALTER TOPIC(SMALL) LOGAGE(NOLIMIT)"
publish small again
same "offsets are not used twice" "1000:again" "$(log small)"
mqsc A <<<"DELETE TOPIC(SMALL)
DEFINE TOPIC(SMALL) TOPICSTR('small')"
same "a deleted topic's log goes" "" "$(log small)"

# Ten subscribers and the log share one copy of the bodies.
for n in {0..9}; do echo "DEFINE SUB(S$n) TOPICSTR('small') DESTCLAS(MANAGED)"; done | mqsc A
size() { du -sk "$QM_HOME" | cut -f1; }
before=$(size)
head -c 3000000 /dev/urandom | base64 -w 100 | qmput --topic small A
(($(size) - before < 6000)) || fail "4 MB of publications took $(($(size) - before)) KiB"

mqsc A <<<"DEFINE TOPIC(WILD) TOPICSTR('wild')"
for string in wild/eu wild/eu/north; do qmput --topic $string A --body $string; done
same "wildcards" "wild/eu" "$(qmbrowse --topic 'wild/+' A --bodies)"
for filter in '+/eu' 'WILD/#'; do says 69 "no one topic's log holds" qmbrowse --topic "$filter" A; done
