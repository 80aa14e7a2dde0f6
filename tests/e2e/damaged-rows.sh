#!/usr/bin/env bash
# A damaged definition, count or audit entry holds up nothing else, and can be put right without a salvage.
source "$(dirname "$0")/lib.sh"
needs sqlite3
cd "$scratch"
managers QM FAR
connect QM FAR
export QM_NAME=QM
mqsc FAR <<<'DEFINE QLOCAL(IN)'
mqsc QM <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(KEEP)
DEFINE QALIAS(ALIAS) TARGET(Q)
DEFINE TOPIC(T) TOPICSTR('prices')
DEFINE SUB(S) TOPICSTR('prices') DEST(KEEP)
DEFINE QLOCAL(XQ) USAGE(XMITQ)
DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('FAR') XMITQ(XQ)
MQSC
put Q QM one two
put KEEP QM kept
cp -a "$QM_HOME" sound

change() {
  rm -rf "$QM_HOME" && cp -a sound "$QM_HOME"
  sqlite3 "$QM_HOME/qmgrs/QM/store.db" "$1"
  exits 74 qmadmin verify
}
damage() { change "UPDATE record SET value=x'00' WHERE kind='$1' AND name GLOB '$2'"; }
# mends COMMAND...: after these MQSC commands the store is sound, and other queues are as they were.
mends() {
  printf '%s\n' "$@" | mqsc QM
  says 0 "is sound" qmadmin verify
  same "the other queue" kept "$(qmbrowse KEEP --bodies)"
}

damage queue Q
says 69 "Did you mean KEEP?" qmput KEEO --body x
says 10 "holds 2 messages" runmqsc <<<'DELETE QLOCAL(Q)'
says 10 "is a QLOCAL" runmqsc <<<'DELETE QALIAS(Q)'
says 10 "is a QLOCAL" runmqsc <<<'DEFINE QALIAS(Q) TARGET(KEEP) REPLACE'
exits 0 runmqsc --dry-run <<<'DELETE QLOCAL(Q) PURGE'
exits 74 qmput Q --body x
mends 'DEFINE QLOCAL(Q) REPLACE'
same "its messages" "one two" "$(qmget Q --all | xargs)"
damage queue Q
mends 'DELETE QLOCAL(Q) PURGE'
damage queue ALIAS
mends 'DELETE QALIAS(ALIAS)'

damage topic T
mends "DEFINE TOPIC(T) TOPICSTR('prices') REPLACE"
damage topic T
mends 'DELETE TOPIC(T)' "DEFINE TOPIC(U) TOPICSTR('prices')"
damage sub S
mends "DEFINE SUB(S) TOPICSTR('prices') DEST(Q) REPLACE"
qmput --topic prices --body 7
same "the subscriber" "one two 7" "$(qmget Q --all | xargs)"
damage sub S
mends 'DELETE SUB(S)'
qmput --topic prices --body 7

damage channel C
qmput IN@FAR --body across
same "over another channel" across "$(qmget IN FAR)"
says 75 "the channel record 'C' fails" qmchannel run
mends 'DELETE CHANNEL(C)' "DEFINE CHANNEL(D) CHLTYPE(SDR) CONNAME('FAR') XMITQ(XQ)" 'START CHANNEL(D)'
damage channel QM.FAR
runmqsc <<<'DISPLAY QLOCAL(FAR)' >/dev/null
qmput IN@FAR --body waited 2>/dev/null
mends "DEFINE CHANNEL(QM.FAR) CHLTYPE(SDR) CONNAME('FAR') XMITQ(FAR) REPLACE"
same "over the replaced channel" waited "$(qmget IN FAR)"

change "UPDATE lane SET depth=9 WHERE queue='Q'"
exits 20 runmqsc <<<'DELETE QLOCAL(Q)'
mends 'DELETE QLOCAL(Q) PURGE'
change "UPDATE lane SET id=(SELECT id FROM lane WHERE queue='KEEP') WHERE queue='Q'"
mqsc QM <<<'DELETE QLOCAL(Q) PURGE'
same "the queue whose id it seemed to have" kept "$(qmbrowse KEEP --bodies)"

damage audit '*'
says 0 2 qmadmin purge Q --yes
