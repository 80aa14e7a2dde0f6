#!/usr/bin/env bash
# qmadmin verify finds each kind of damage, and backup and compact refuse to go on from it.
source "$(dirname "$0")/lib.sh"
needs sqlite3 jq
cd "$scratch"
managers QM1 QM2
store=$QM_HOME/qmgrs/QM1/store.db
mqsc QM1 <<<$'DEFINE QLOCAL(COPY)\nDEFINE QLOCAL(Q) STREAMQ(COPY)'
put Q QM1 a b c
first_id=$(qmbrowse Q QM1 --json -n 1 | jq -r .id)
qmput Q QM1 --body d --correl-id 0a --expiry 1h
put Q QM1 e
# QM2 becomes a silent peer on another host, so that messages stay in flight.
connect QM1 QM2
mqsc QM2 <<<"DEFINE QLOCAL(FAR)"
key=$(qmchannel key -m QM2)
mv "$QM_HOME/qmgrs/QM2" away
qmchannel trust QM2 "$key" -m QM1 2>/dev/null
put FAR@QM2 QM1 x y
same "a sound store" "true 12" "$(qmadmin verify -m QM1 --json | jq -r '"\(.sound) \(.messages)"')"
sqlite3 "$store" "PRAGMA wal_checkpoint" >/dev/null
cp "$store" sound
put_back() { rm -f "$store-wal" && cp sound "$store"; }

lane="(SELECT id FROM lane WHERE queue='Q')"
first="(SELECT min(id) FROM segment WHERE lane=$lane)"
last="(SELECT max(id) FROM segment WHERE lane=$lane)"
while IFS='|' read -r problem damage; do
  put_back
  sqlite3 "$store" "$damage" >/dev/null
  cp "$store" damaged
  says 74 "$problem" qmadmin verify -m QM1
  cmp -s "$store" damaged || fail "verify changed the store"
done <<CASES
queue Q: 3 messages (ids $first_id to |UPDATE block SET data=x'787878' WHERE id=(SELECT min(id) FROM block)
fail their checksum|UPDATE segment SET checksum=1 WHERE id=$first
depth and counts of queue Q fail|UPDATE lane SET depth=6 WHERE queue='Q'
reference count of 1, and 2 slices|DELETE FROM share
reference count of block|UPDATE share SET extra=2
still has a reference count|INSERT INTO share VALUES(1,1,1)
is missing|DELETE FROM block WHERE id=(SELECT min(id) FROM block)
no message refers to it|INSERT INTO block SELECT 0,checksum,ends,data FROM block LIMIT 1
fail their checksum|UPDATE segment SET last=last+100 WHERE id=$first
holds 2|DELETE FROM segment WHERE id=$first
found by id|UPDATE segment SET id_key=5 WHERE id=$last
fail their checksum|UPDATE segment SET correl_key=NULL
belong to no queue|DELETE FROM lane WHERE queue='COPY'
counters fail|UPDATE counters SET next=1
has 0 messages in flight, and queue QM2 holds 2|DELETE FROM record WHERE kind='outbound'
has 2 messages in flight, and queue QM2 holds 0|DELETE FROM segment WHERE lane IN (SELECT id FROM lane WHERE kind=0); DELETE FROM lane WHERE kind=0
the queue record 'Q' fails|UPDATE record SET value=x'ff' WHERE kind='queue' AND name='Q'
by_correl is missing|DROP INDEX by_correl
SQLite finds|PRAGMA writable_schema=ON; DELETE FROM sqlite_schema WHERE name='by_correl'
not a qmkit store|PRAGMA application_id=1
CASES

put_back
sqlite3 "$store" "DELETE FROM share"
says 74 "reference count" qmadmin compact -m QM1
put_back
sqlite3 "$store" "DELETE FROM segment WHERE id=$first"
says 74 "fewer messages than its depth" qmbrowse Q QM1
says 74 "qmadmin salvage" qmadmin backup backup -m QM1
[ ! -e backup ] || fail "a damaged store was backed up"

head -c 6000 sound >"$store"
says 74 "damaged" qmadmin verify -m QM1
