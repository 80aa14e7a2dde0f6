#!/usr/bin/env bash
# In a large cluster a change costs no commit on the other members of the home, and none is ever seen to be behind.
source "$(dirname "$0")/lib.sh"

members() { runmqsc "$1" <<<'DISPLAY CLUSQMGR(*)' | grep -c AMQ8441; }
share() { mqsc "$1" <<<"DEFINE QLOCAL($2) CLUSTER(K)"; }

managers F1 F2 M{1..6} NEW OUT
cluster K F1 F2 M{1..6}
connect OUT M3
mqsc M3 <<<"DEFINE QREMOTE(ANY) RNAME(' ') RQMNAME(' ')"
mqsc OUT <<<'DEFINE QREMOTE(ANY) RQMNAME(ANY) XMITQ(M3)'

before=$(commits M{1..6})
join K NEW 1600 F1 1501
share NEW Q
same "the others' commits" "$before" "$(commits M{1..6})"
same "what they know" "9 9" "$(members M1) $(members NEW)"
says 0 NEW qmtrace Q M2
put Q M2 by-queue
put Q@NEW M4 by-name
put Q@ANY OUT by-gateway
same "what arrives" "by-queue by-name by-gateway" "$(bodies Q NEW)"

mqsc NEW <<<'ALTER QLOCAL(Q) PUT(DISABLED)'
says 75 2268 qmput Q M2 --body refused
mqsc NEW <<<'ALTER QLOCAL(Q) PUT(ENABLED)'

# Messages that wait for a failed channel go to a new instance at once.
mqsc NEW <<<'ALTER QLOCAL(Q) DEFBIND(NOTFIXED)'
endmqm NEW >/dev/null 2>&1
put Q M5 stranded 2>/dev/null
share M6 Q
same "on the new instance" 1 "$(sqlite3 -readonly "$QM_HOME/qmgrs/M6/store.db" "SELECT depth FROM queue_depths WHERE queue='Q'")"
strmqm NEW >/dev/null 2>&1

# A damaged bulletin is passed over, and mended by the repository's next change.
share M6 MENDED
for bulletin in "$QM_HOME"/qmgrs/.clusters/*; do truncate -s 100 "$bulletin"; done
says 69 2085 qmput MENDED M1 --body early
mqsc F1 <<<"ALTER QMGR DESCR('changed')"
put MENDED M1 one

# A member that leaves, and a new full repository, are told by channel.
mqsc NEW <<<"ALTER CHANNEL(TO.NEW) CHLTYPE(CLUSRCVR) CLUSTER(' ')"
mqsc M1 <<<'ALTER QMGR REPOS(K)'
same "after that" "8 8" "$(members M1) $(members M4)"
share M2 LATE
mqsc M1 <<<"ALTER QMGR REPOS(' ')"

# What was told outlasts the repositories.
share M6 LAST
for name in F1 F2; do endmqm "$name" && dltmqm "$name"; done >/dev/null 2>&1
put LAST M4 last
put LATE M3 late
same "with no repository" "last late" "$(bodies LAST M6) $(bodies LATE M2)"
