#!/usr/bin/env bash
# qmtrace explains routes, finds messages and draws managers, and changes nothing.
source "$(dirname "$0")/lib.sh"
needs jq
managers A B GW APP
cluster C A B GW
for host in A B; do mqsc $host <<<'DEFINE QLOCAL(Q) CLUSTER(C) DEFBIND(NOTFIXED) MAXMSGL(100)'; done
connect APP GW
mqsc GW <<<$'DEFINE QALIAS(AQ) TARGET(Q)\nALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
mqsc APP <<<'DEFINE QREMOTE(OUT) RNAME(AQ) RQMNAME(GW)'
# mend: runs the first cure in $output.
mend() { eval "$(grep -o -m1 'echo .* | runmqsc .*' <<<"$output")" >/dev/null; }
next() { qmtrace "$@" --json | jq -r 'select(.end and .next) | .qmgr'; }

says 69 "dead-lettered to SYSTEM.DEAD.LETTER.QUEUE on GW" qmtrace OUT APP
has "the trap" 2082 "$output"
mqsc GW <<<'DEFINE QLOCAL(ANY.C)'
says 69 "DEFINE QREMOTE(ANY2.C)" qmtrace OUT APP
mqsc GW <<<'DELETE QLOCAL(ANY.C)'
exits 69 qmtrace OUT APP
mend
says 69 "send with RQMNAME(ANY.C)" qmtrace OUT APP
lacks "the cure, once the alias exists" DEFINE "$output"
mqsc APP <<<'ALTER QREMOTE(OUT) RQMNAME(ANY.C) XMITQ(GW)'
before=$(cat "$QM_HOME"/qmgrs/*/store.db{,-wal} | cksum)
says 0 "delivered to Q on A (the next message)" qmtrace OUT APP
has "every way" "delivered to Q on B" "$output"
same "no store changes" "$before" "$(cat "$QM_HOME"/qmgrs/*/store.db{,-wal} | cksum)"
same "the turn stays" A "$(next OUT APP)"
id=$(qmput OUT APP --body one --print-ids)
same "until a put moves it" B "$(next OUT APP)"
says 0 "is on Q on A" qmtrace --id "$id"
exits 1 qmtrace --id "$id" -m B

says 65 "stalls on SYSTEM.CLUSTER.TRANSMIT.QUEUE on GW" qmtrace OUT APP --size 101
says 69 "the put is refused" qmtrace MISSING APP
mqsc B <<<'ALTER QLOCAL(Q) CLWLPRTY(3)'
says 0 "ruled out A in C by TO.A: CLWLPRTY(0) of the queue is below 3" qmtrace Q GW
endmqm B >/dev/null 2>&1
says 0 "channel TO.B would fail" qmtrace Q GW
same "it foresees the standby" A "$(next Q GW)"
strmqm B >/dev/null 2>&1

mqsc APP <<<'STOP CHANNEL(APP.GW)'
id=$(qmput OUT APP --body two --print-ids 2>/dev/null)
same "a waiting message" "APP GW waiting APP.GW 2537" \
  "$(qmtrace --id "$id" --json | jq -r '[.qmgr, .queue, .state, .channel, .reason] | join(" ")')"
mqsc APP <<<"DEFINE CHANNEL(ODD) CHLTYPE(SDR) CONNAME('a\"]; <b>') XMITQ(GW)"
says 0 'APP.GW\nSTOPPED, 1 waiting", color=red' qmtrace --graph dot
has "a cluster" '"cluster C"' "$output"
has "text stays text" 'label="a\"]; <b>\nunknown CONNAME"' "$output"
says 0 '"a#34;]; #60;b#62;<br>unknown CONNAME"' qmtrace --graph mermaid
says 75 "stalls on GW on APP" qmtrace OUT APP
mend
exits 0 qmtrace OUT APP --strict

connect GW APP
mqsc APP <<<'DEFINE QREMOTE(LOOP) RNAME(LOOP) RQMNAME(GW)'
mqsc GW <<<'DEFINE QREMOTE(LOOP) RNAME(LOOP) RQMNAME(APP)'
says 65 "leads back to" qmtrace LOOP APP
exits 64 qmtrace
exits 64 qmtrace Q GW --graph dot

# Each subscriber's copy has its own ending.
mqsc GW <<'MQSC'
DEFINE TOPIC(NEWS) TOPICSTR(news)
DEFINE QALIAS(TO.NEWS) TARGTYPE(TOPIC) TARGET(NEWS)
DEFINE QLOCAL(ROOMY)
DEFINE QLOCAL(TIGHT) MAXDEPTH(0)
DEFINE SUB(FAR) TOPICOBJ(NEWS) DEST(Q) DESTQMGR(A)
DEFINE SUB(FINE) TOPICOBJ(NEWS) DEST(ROOMY)
DEFINE SUB(FULL) TOPICOBJ(NEWS) DEST(TIGHT)
MQSC
says 75 "its copy is dead-lettered to SYSTEM.DEAD.LETTER.QUEUE on GW" qmtrace TO.NEWS GW
has "the cause" "subscription FULL: queue TIGHT on GW is full" "$output"
has "a local copy" "delivered to ROOMY on GW" "$output"
has "a remote copy" "delivered to Q on A" "$output"
same "nothing was published" "0 0" "$(depth ROOMY GW) $(qmbrowse --topic NEWS GW --count)"
mqsc GW <<<'ALTER TOPIC(NEWS) USEDLQ(NO) PMSGDLV(ALLAVAIL)'
says 3 "its copy is left out" qmtrace TO.NEWS GW --strict

# A message that is put straight on a transmission queue has no destination.
says 65 "no channel takes it from GW on APP" qmtrace GW APP
mqsc APP <<<'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
says 65 "dead-lettered to SYSTEM.DEAD.LETTER.QUEUE on APP" qmtrace GW APP
says 0 "APP dead-lettered 1 message" qmput GW APP --body x
