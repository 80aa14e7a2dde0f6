#!/usr/bin/env bash
# Joining, overlapping, refreshing and leaving clusters, and who is believed.
source "$(dirname "$0")/lib.sh"
needs jq
# shown FIELD QMGR COMMAND: the values of a field in a DISPLAY.
shown() { { runmqsc "$2" <<<"$3" 2>&1 || true; } | grep -v ' : ' | grep -oP "\b$1\(\K[^)]*" | paste -sd' '; }
members() { shown CLUSQMGR "$1" 'DISPLAY CLUSQMGR(*)'; }

managers F1 F2 M GW LATE X Y OUT
cluster ONE F1 F2 M GW
same "members" "F1 F2 GW M" "$(members GW)"
same "types" "REPOS REPOS NORMAL NORMAL" "$(shown QMTYPE GW 'DISPLAY CLUSQMGR(*) QMTYPE')"
same "channels" "CLUSSDRB CLUSSDRA CLUSRCVR CLUSSDRA" "$(shown DEFTYPE GW 'DISPLAY CLUSQMGR(*) DEFTYPE')"
mqsc M <<<$'DEFINE QLOCAL(Q) CLUSTER(ONE)\nDEFINE QALIAS(QA) TARGET(Q) CLUSTER(ONE)'
same "cluster queues" "QLOCAL QALIAS" "$(shown CLUSQT GW 'DISPLAY QCLUSTER(Q*) CLUSQT')"
same "CLUSINFO" "QLOCAL QCLUSTER" "$(shown TYPE M 'DISPLAY QUEUE(Q) CLUSINFO')"
same "TYPE(QCLUSTER)" M "$(shown CLUSQMGR GW 'DISPLAY QUEUE(Q) TYPE(QCLUSTER) CLUSQMGR')"
put QA GW aliased
same "a clustered alias" aliased "$(qmget Q M)"
mqsc M <<<"ALTER QALIAS(QA) CLUSTER(' ')"
says 69 2085 qmput QA GW --body x

# With one full repository gone, the other carries on, and the first catches up.
endmqm F1 >/dev/null 2>&1
mqsc M <<<'DEFINE QLOCAL(NEW) CLUSTER(ONE)'
mqsc M <<<'DEFINE QLOCAL(NEWER) CLUSTER(ONE)'
same "one cluster update waits for it" 1 "$(depth SYSTEM.CLUSTER.TRANSMIT.QUEUE M)"
join ONE LATE 1601 F1 1501
says 75 "no full repository of cluster ONE has answered" qmput NEW LATE --body x
mqsc LATE <<<"DEFINE CHANNEL(TO.F2) CHLTYPE(CLUSSDR) CONNAME(F2) CLUSTER(ONE)"
put NEW LATE one
put NEW GW two
same "without F1" "one two" "$(bodies NEW M)"
strmqm F1 >/dev/null 2>&1
same "F1 has caught up" "NEW NEWER" "$(shown QUEUE F1 'DISPLAY QCLUSTER(N*)')"

# The gateway joins a second cluster through a namelist, and each cluster sees only what is shared in it.
mqsc X <<<$'ALTER QMGR REPOS(TWO)\nDEFINE CHANNEL(TO.X) CHLTYPE(CLUSRCVR) CONNAME(X) CLUSTER(TWO)'
for host in X Y; do mqsc $host <<<'DEFINE QLOCAL(FAR) CLUSTER(TWO) DEFBIND(NOTFIXED)'; done
mqsc Y <<<$'DEFINE CHANNEL(TO.Y) CHLTYPE(CLUSRCVR) CONNAME(Y) CLUSTER(TWO)
DEFINE CHANNEL(TO.X) CHLTYPE(CLUSSDR) CONNAME(X) CLUSTER(TWO)'
mqsc GW <<'MQSC'
DEFINE NAMELIST(BOTH) NAMES(ONE, TWO)
ALTER CHANNEL(TO.GW) CHLTYPE(CLUSRCVR) CLUSTER(' ') CLUSNL(BOTH)
DEFINE CHANNEL(TO.X) CHLTYPE(CLUSSDR) CONNAME(X) CLUSTER(TWO)
DEFINE QREMOTE(ANY.TWO) RNAME(' ') RQMNAME(' ') CLUSTER(ONE)
DEFINE QALIAS(BRIDGE) TARGET(FAR) CLUSTER(ONE) DEFBIND(NOTFIXED)
DEFINE QALIAS(TRAP) TARGET(FAR) CLUSTER(ONE)
ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)
MQSC
same "the second cluster" "GW X Y" "$(members Y)"
says 69 2085 qmput FAR M --body x
put FAR@ANY.TWO M 1 2 3 4
put BRIDGE M 5 6
same "through the gateway" "3 3" "$(depth FAR X) $(depth FAR Y)"
says 69 "DEFBIND(NOTFIXED)" qmtrace TRAP M
put TRAP M bound 2>/dev/null
same "a bound alias" 2082 "$(field SYSTEM.DEAD.LETTER.QUEUE GW .dead_letter.reason)"

# A copy of a real cluster update, sent by a user, is not believed by either way.
mqsc OUT <<<$'DEFINE CHANNEL(TO.OUT) CHLTYPE(CLUSRCVR) CONNAME(OUT) CLUSTER(ONE)
DEFINE CHANNEL(NOWHERE) CHLTYPE(CLUSSDR) CONNAME(NOWHERE) CLUSTER(ONE)
DEFINE QLOCAL(F1) USAGE(XMITQ)
DEFINE CHANNEL(TO.F1) CHLTYPE(SDR) CONNAME(F1) XMITQ(F1)
START CHANNEL(TO.F1)
ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)' 2>/dev/null
qmbrowse SYSTEM.CLUSTER.TRANSMIT.QUEUE OUT --json >"$scratch/update"
same "the cluster update" 1 "$(wc -l <"$scratch/update")"
qmput SYSTEM.CLUSTER.COMMAND.QUEUE@F1 OUT --json <"$scratch/update"
same "it is a plain message" 1 "$(depth SYSTEM.CLUSTER.COMMAND.QUEUE F1)"
qmput F1 OUT --json <"$scratch/update" 2>/dev/null || true
same "nobody has joined" "F1 F2 GW LATE M" "$(members F1)"

mqsc GW <<<'REFRESH CLUSTER(ONE) REPOS(YES)'
mqsc F2 <<<'REFRESH CLUSTER(*)'
same "after a refresh" "F1 F2 GW GW LATE M X Y" "$(members GW)"
says 10 "not a full repository" runmqsc M <<<'RESET CLUSTER(ONE) QMNAME(LATE) ACTION(FORCEREMOVE)'
says 10 "Did you mean ONE" runmqsc M <<<'SUSPEND QMGR CLUSTER(ONEE)'
mqsc F1 <<<'RESET CLUSTER(ONE) QMNAME(LATE) ACTION(FORCEREMOVE) QUEUES(YES)'
same "removed" "F1 F2 GW M" "$(members M)"
mqsc LATE <<<'REFRESH CLUSTER(ONE)'
same "and back" "F1 F2 GW LATE M" "$(members M)"

mqsc M <<'MQSC'
SUSPEND QMGR CLUSTER(ONE)
ALTER CHANNEL(TO.M) CHLTYPE(CLUSRCVR) CLUSTER(' ')
STOP CHANNEL(TO.M)
DELETE CHANNEL(TO.M)
STOP CHANNEL(TO.F1)
DELETE CHANNEL(TO.F1)
MQSC
same "left" "F1 F2 GW LATE" "$(members LATE)"
same "it knows nobody" "" "$(members M)"
same "and nothing waits" "0 0" "$(depth SYSTEM.CLUSTER.TRANSMIT.QUEUE M) $(depth SYSTEM.CLUSTER.TRANSMIT.QUEUE F1)"
says 69 2085 qmput Q GW --body x
