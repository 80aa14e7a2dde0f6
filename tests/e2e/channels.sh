#!/usr/bin/env bash
# Channels inside one QM_HOME: routes, the life cycle, and what becomes of messages that cannot be delivered.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
managers A B C
connect A B
connect B C
for name in A B C; do mqsc $name <<<'DEFINE QLOCAL(IN)'; done

head -c 300000 /dev/urandom >"$scratch/random"
id=$(qmput IN@B A --file "$scratch/random" --print-ids --confirm 10s)
same "the id crosses" "$id" "$(qmbrowse IN B --ids)"
qmget IN B --raw | cmp - "$scratch/random"
same "nothing is left in the spool" "" "$(find "$QM_HOME/spool" -type f)"

# Several hops: by a manager alias, and by the default transmission queue.
says 69 2087 qmput IN@C A --body x
mqsc A <<<"DEFINE QREMOTE(FAR) RNAME(' ') RQMNAME(C) XMITQ(B)"
put IN@FAR A alias
mqsc A <<<'ALTER QMGR DEFXMITQ(B)'
put IN@C A default
same "two hops" "alias default" "$(qmget IN C --all | paste -sd' ')"

qmput IN@B A --body quiet --no-forward
same "--no-forward leaves it" "1 0" "$(channel A A.B '.backlog, .unacknowledged')"
same "a reader fetches what waits for it" quiet "$(qmget IN B)"

# Stopped ends.
mqsc A <<<'STOP CHANNEL(A.B)'
says 0 "is stopped" qmput IN@B A --body one
says 75 "do not put them again" qmput IN@B A --body two --confirm 0.2s
mqsc B <<<'STOP CHANNEL(A.B)'
mqsc A <<<'START CHANNEL(A.B)'
says 75 "START CHANNEL(A.B)" qmchannel status -m A
exits 75 qmchannel run
exits 10 runmqsc A <<<'PING CHANNEL(A.B)'
same "nothing is sealed for a stopped receiver" "RETRYING 2 0" "$(channel A A.B '.state, .backlog, .unacknowledged')"
mqsc B <<<'START CHANNEL(A.B)'
same "the change sets it going" "RUNNING 0" "$(channel A A.B '.state, .backlog')"
mqsc A <<<'PING CHANNEL(A.B)'
endmqm -i B >/dev/null 2>&1
says 0 2059 qmput IN@B A --body three
strmqm B >/dev/null 2>&1
same "in order" "one two three" "$(qmget IN B --all | paste -sd' ')"

# With no dead-letter queue a message waits, and so do those behind it.
says 0 2085 qmput MISSING@B A --body first
qmput IN@B A --body behind 2>/dev/null
same "both wait" "RETRYING 2085 2 0" "$(channel A A.B '.state, .error.reason, .backlog') $(depth IN B)"
mqsc B <<<'DEFINE QLOCAL(MISSING)'
same "it recovers by itself" "first behind" "$(qmget MISSING B) $(qmget IN B)"

for name in A B C; do mqsc $name <<<$'DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)'; done
dead() { qmget DLQ "$1" --all --json | jq -r '.dead_letter | .reason, .dest_queue, .dest_qmgr' | paste -sd' '; }
says 0 dead-lettered qmput TYPO@B A --body x
says 69 2085 qmput TYPO@B A --body x --confirm 5s
same "an unknown queue" "2085 TYPO B 2085 TYPO B" "$(dead B)"
qmput B A --body "no header" 2>/dev/null
same "no transmission header" "271 B A" "$(dead A)"
mqsc B <<<'ALTER CHANNEL(A.B) CHLTYPE(RCVR) MAXMSGL(10)'
put IN@B A short "longer than ten" last 2>/dev/null
same "too long for the channel" "2218 IN B short last" "$(dead A) $(qmget IN B --all | paste -sd' ')"
mqsc B <<<'ALTER CHANNEL(A.B) CHLTYPE(RCVR) MAXMSGL(4194304) USEDLQ(NO)'
says 0 "USEDLQ(NO)" qmput TYPO@B A --body kept
mqsc B <<<'ALTER CHANNEL(A.B) CHLTYPE(RCVR) USEDLQ(YES)'
same "after USEDLQ(YES)" "2085 TYPO B" "$(dead B)"

# A full queue is waited for, and dead-lettered only after the deadline.
mqsc B <<<$'DEFINE QLOCAL(SMALL) MAXDEPTH(1)\nALTER CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(100) MRTMR(60000)'
put SMALL@B A 1 2 3 2>/dev/null
same "paused" "PAUSED 2053 2" "$(channel A A.B '.state, .error.reason, .unacknowledged')"
same "in flight, they are counted and shown" "2 2 3" "$(depth B A) $(bodies B A)"
exits 1 qmget B A
exits 10 runmqsc A <<<'CLEAR QLOCAL(B)'
exits 10 runmqsc A <<<'DELETE CHANNEL(A.B)'
same "each get makes room" "1 2 3" "$(qmget SMALL B) $(qmget SMALL B) $(qmget SMALL B)"
put SMALL@B A 4 5 2>/dev/null
mqsc B <<<'ALTER CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(1) MRTMR(1)'
same "after the deadline" "2053 SMALL B 4" "$(dead B) $(qmget SMALL B)"

# A loop ends on a dead-letter queue.
connect B A
mqsc A <<<'DEFINE QREMOTE(PING) RNAME(PONG) RQMNAME(B)'
mqsc B <<<'DEFINE QREMOTE(PONG) RNAME(PING) RQMNAME(A)'
says 0 dead-lettered qmput PING A --body round
same "a routing loop" "282 PING A" "$(dead A)$(dead B)"

# CONNAME is never guessed.
mqsc C <<'MQSC'
DEFINE QLOCAL(A) USAGE(XMITQ) TRIGGER TRIGDATA(C.A)
DEFINE CHANNEL(C.A) CHLTYPE(SDR) CONNAME('mq1.example.com(1414)') XMITQ(A)
MQSC
mqsc A <<<'DEFINE CHANNEL(C.A) CHLTYPE(RCVR)'
says 0 "qmchannel map" qmput IN@A C --body mapped
qmchannel map MQ1.example.com A
same "a mapped CONNAME, on a triggered channel" mapped "$(qmget IN A)"
mqsc C <<<"ALTER CHANNEL(C.A) CHLTYPE(SDR) CONNAME('localhost(1500)')"
for name in A B; do mqsc $name <<<'DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1501)'; done
says 0 2538 qmput IN@A C --body port
mqsc A <<<'ALTER LISTENER(L) TRPTYPE(TCP) PORT(1500)'
same "a listener's port" port "$(qmget IN A)"

# A manager that is created anew has a new key, and the channel starts afresh.
endmqm -i C 2>/dev/null
dltmqm C >/dev/null 2>&1
managers C
mqsc C <<<$'DEFINE QLOCAL(IN)\nDEFINE CHANNEL(B.C) CHLTYPE(RCVR)'
put IN@C B again
same "a re-created receiver" again "$(qmget IN C)"

mqsc B <<<$'STOP CHANNEL(B.C)\nALTER CHANNEL(B.C) CHLTYPE(SDR) DISCINT(1)'
put IN@C B foreground 2>/dev/null
says 0 "ended normally" runmqchl -c B.C -m B
same runmqchl foreground "$(qmget IN C)"
says 20 2540 runmqchl -c NONE -m B
