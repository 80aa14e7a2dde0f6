#!/usr/bin/env bash
# Each step of the workload algorithm, binding, and what happens to messages when a channel fails.
source "$(dirname "$0")/lib.sh"
needs jq
managers A B C GW
cluster W A B C GW

# spread QUEUE: how many messages A, B and C hold. It takes them.
spread() { local host; for host in A B C; do qmget "$1" $host --all 2>/dev/null | wc -l; done | paste -sd' '; }
# six QUEUE EXPECTED WHAT: puts six messages at the gateway.
six() { seq 6 | qmput "$1" GW; same "$3" "$2" "$(spread "$1")"; }
receiver() { mqsc "$1" <<<"ALTER CHANNEL(TO.$1) CHLTYPE(CLUSRCVR) $2"; }
for host in A B C; do
  mqsc $host <<<$'DEFINE QLOCAL(Q) CLUSTER(W) DEFBIND(NOTFIXED)\nDEFINE QLOCAL(BOUND) CLUSTER(W) MAXDEPTH(99999)
DEFINE QLOCAL(GROUPED) CLUSTER(W) DEFBIND(GROUP)'
done
six Q "2 2 2" "round robin"

mqsc C <<<'ALTER QLOCAL(Q) PUT(DISABLED)'
six Q "3 3 0" "put inhibit"
receiver A 'CLWLWGHT(25)'
receiver B 'CLWLWGHT(75)'
seq 1000 | qmput Q GW
same "weights" "250 750 0" "$(spread Q)"
for host in A B; do receiver $host 'CLWLWGHT(50)'; mqsc $host <<<'ALTER QLOCAL(Q) PUT(DISABLED)'; done
says 75 2268 qmput Q GW --body x
for host in A B C; do mqsc $host <<<'ALTER QLOCAL(Q) PUT(ENABLED)'; done

put Q B 1 2 3
same "CLWLUSEQ(LOCAL)" "0 3 0" "$(spread Q)"
mqsc B <<<'ALTER QLOCAL(Q) CLWLUSEQ(ANY)'
put Q B 1 2 3
same "CLWLUSEQ(ANY)" "1 1 1" "$(spread Q)"
six Q "2 2 2" "what a cluster channel brings is not balanced again"

mqsc A <<<'SUSPEND QMGR CLUSTER(W)'
six Q "0 3 3" "suspension"
put Q@A GW named
same "a suspended member by name" "1 0 0" "$(spread Q)"
mqsc A <<<'ALTER QLOCAL(Q) CLWLRANK(1)'
six Q "6 0 0" "rank comes before suspension"
mqsc A <<<$'ALTER QLOCAL(Q) CLWLRANK(0)\nRESUME QMGR CLUSTER(W)'
mqsc GW <<<'ALTER QMGR CLWLMRUC(1)'
six Q "0 6 0" "CLWLMRUC"
mqsc GW <<<'ALTER QMGR CLWLMRUC(9)'

receiver C 'CLWLPRTY(5)'
six Q "0 0 6" "priority"
endmqm C >/dev/null 2>&1
seq 6 | qmput Q GW
same "the standby members take over" "3 3" "$(depth Q A) $(depth Q B)"
has "the channel retries" "STATUS(RETRYING)" "$(runmqsc GW <<<'DISPLAY CHSTATUS(TO.C)' 2>&1)"
says 0 "ruled out C in W by TO.C: its channel is RETRYING" qmtrace Q GW
put Q@C GW waits 2>/dev/null
put Q GW 7 8
same "a bound message waits, and holds up no other" "1 4 4" \
  "$(depth SYSTEM.CLUSTER.TRANSMIT.QUEUE GW) $(depth Q A) $(depth Q B)"
strmqm C >/dev/null 2>&1
same "it goes when its member is back" "4 4 1" "$(spread Q)"
six Q "0 0 6" "and priority counts again"
receiver C 'CLWLPRTY(0)'

seq 6 | qmput Q GW --no-forward
mqsc GW <<<'STOP CHANNEL(TO.B)'
seq 6 | qmput Q GW
same "a stopped automatic sender" 12 "$(($(depth Q A) + $(depth Q B) + $(depth Q C)))"
(($(depth Q B) <= 2)) || fail "the stopped channel was chosen"
spread Q >/dev/null
mqsc GW <<<'START CHANNEL(TO.B)'

# A member that refuses messages has not delivered them, so they go to the others.
mqsc C <<<'ALTER QLOCAL(Q) MAXMSGL(0)'
six Q "3 3 0" "refused messages"
mqsc C <<<'ALTER QLOCAL(Q) MAXMSGL(100)'

# More than one commit's worth, so that the binding must outlast a transaction.
awk 'BEGIN { while (n++ < 6000) printf "%01000d\n", n }' | qmput BOUND GW
same "DEFBIND(OPEN) binds a command" "6000 0 0" "$(spread BOUND)"
six BOUND "0 6 0" "and the next command takes the next turn"

for run in 1 2; do
  for group in $(seq 10 39); do echo "{\"body\":\"$group\",\"group_id\":\"$group\",\"priority\":$run}"; done |
    qmput GROUPED GW --json
done
homes=$(for host in A B C; do qmget GROUPED $host --all 2>/dev/null | sed "s/^/$host /"; done | sort -u)
same "each group has one home" 30 "$(wc -l <<<"$homes")"
(($(cut -c1 <<<"$homes" | uniq | wc -l) > 1)) || fail "all groups went to one member"

mqsc GW <<<'DEFINE QLOCAL(PARKED)'
seq 6 | qmput PARKED GW
exits 0 qmreroute run PARKED -m GW --all --to Q --scope cluster --yes
lacks "a plan finds the cluster's channels" "no sender" "$output"
same "a reroute into the cluster" "2 2 2" "$(spread Q)"

mqsc C <<<"DEFINE CHANNEL(FAST.C) CHLTYPE(CLUSRCVR) CONNAME(C) CLUSTER(W) NETPRTY(9)"
says 0 "by TO.C: NETPRTY(0) is below 9" qmtrace Q@C GW
mqsc GW <<<'STOP CHANNEL(FAST.C)'
put Q@C GW other-way
same "the second channel to a member" "0 0 1" "$(spread Q)"
