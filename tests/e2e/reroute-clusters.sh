#!/usr/bin/env bash
# Rerouting to cluster queues, and from the cluster transmission queue.
source "$(dirname "$0")/reroute.lib.sh"
managers A B C
cluster CL A B C
mqsc A <<<$'DEFINE QLOCAL(SRC)\nDEFINE QLOCAL(NEAR)'
mqsc B <<<$'DEFINE QLOCAL(ONE) CLUSTER(CL) MAXDEPTH(3)\nDEFINE QLOCAL(BOTH) CLUSTER(CL) DEFBIND(NOTFIXED)'
mqsc C <<<$'DEFINE QLOCAL(BOTH) CLUSTER(CL) DEFBIND(NOTFIXED)\nDEFINE QLOCAL(PRIVATE)'

put SRC A 1 2 3 4
says 69 2085 reroute --all --to ONE --scope local
says 0 "B: local queue ONE" qmreroute plan SRC -m A --all --to ONE --scope cluster
lacks "the plan" "Would wait" "$output"
exits 3 reroute --all --to ONE --scope cluster
same "one instance, as far as it has room" "1 2 3|4" "$(drain ONE B)|$(bodies SRC A)"

exits 69 reroute --all --to PRIVATE --scope cluster
exits 69 reroute --all --to TYPO@C
exits 0 reroute --all --to PRIVATE
same "a member's own queue" 4 "$(drain PRIVATE C)"

put SRC A 1 2 3 4
says 0 "B, C" qmreroute plan SRC -m A --all --to BOTH
exits 0 reroute --all --to BOTH
same "shared out" "2 2" "$(depth BOTH B) $(depth BOTH C)"

endmqm -i B >/dev/null 2>&1
put ONE A s1 s2 2>/dev/null
exits 0 qmreroute run SYSTEM.CLUSTER.TRANSMIT.QUEUE -m A --dest ONE --to NEAR --yes
same "stuck in the cluster" "s1 s2" "$(bodies NEAR A)"
exits 0 qmreroute undo "$(job A .job)" -m A
strmqm B >/dev/null 2>&1
same "on their way again" "s1 s2" "$(drain ONE B)"
