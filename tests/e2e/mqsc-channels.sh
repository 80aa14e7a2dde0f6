#!/usr/bin/env bash
# labels: mqsc
# The MQSC verbs for channels, and the forwarding that follows a change.
source "$(dirname "$0")/lib.sh"
managers A B

status() { runmqsc --json "$1" <<<"DISPLAY CHSTATUS(A.B) ALL" | jq -r ".attributes | $2" | paste -sd' '; }

mqsc A <<'MQSC'
DEFINE QLOCAL(B) USAGE(XMITQ)
DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(B)
DEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME('B') XMITQ(B)
MQSC
says 10 AMQ8420I runmqsc A <<<'DISPLAY CHSTATUS(*)'
says 10 "AMQ8227E: Channel A.C not found." runmqsc A <<<'START CHANNEL(A.C)'
says 10 AMQ9520E runmqsc A <<<'PING CHANNEL(A.B)'
same "starting before the other side exists" "" "$(runmqsc A <<<'START CHANNEL(A.B)' 2>&1 >/dev/null)"

put OUT A one two 2>/dev/null
same "a stalled channel" "RETRYING 2" "$(status A '.STATUS, .XQMSGSA')"
says 0 "warning: channel A.B" runmqsc A <<<'START CHANNEL(A.B)'
says 0 "A.B is RETRYING:" runmqsc A <<<'DISPLAY CHSTATUS(A.B)'
says 0 "CURDEPTH(2)" runmqsc B <<<$'DEFINE QLOCAL(IN)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR)\nDISPLAY QSTATUS(IN)'
same "the sender" "RUNNING MQGET B B 2 NO" "$(status A '.STATUS, .SUBSTATE, .RQMNAME, .XMITQ, .MSGS, .INDOUBT')"
same "the receiver" "RCVR A 2" "$(status B '.CHLTYPE, .RQMNAME, .MSGS')"
says 0 AMQ8020I runmqsc A <<<'PING CHANNEL(A.B)'
says 10 "AMQ9514E: Channel 'A.B' is in use." runmqsc A <<<'START CHANNEL(A.B)'
mqsc A <<<'START CHANNEL(A.B) IGNSTATE(YES)'

mqsc A <<<'STOP CHANNEL(A.B) MODE(QUIESCE)'
says 10 AMQ9533W runmqsc A <<<'STOP CHANNEL(A.B)'
put OUT A three 2>/dev/null
exits 0 runmqsc --dry-run A <<<$'START CHANNEL(A.B)\nPING CHANNEL(A.B)\nDISPLAY CHSTATUS(A.B)'
same "a stopped channel" "STOPPED 1" "$(status A '.STATUS, .XQMSGSA')"
says 0 "CURDEPTH(0)" runmqsc A <<'MQSC'
RESET CHANNEL(A.B) SEQNUM(1)
RESOLVE CHANNEL(A.B) ACTION(COMMIT)
START CHANNEL(A.B)
DISPLAY QLOCAL(B) CURDEPTH
MQSC
same "what arrived" "one two three" "$(bodies IN B)"

# One started channel serves a transmission queue, whichever definitions came and went before.
mqsc A <<<$'DEFINE QLOCAL(SPARE) USAGE(XMITQ)\nDEFINE CHANNEL(SECOND) CHLTYPE(SDR) CONNAME(B) XMITQ(B)'
says 10 "A.B already serves" runmqsc A <<<'START CHANNEL(SECOND)'
mqsc A <<<$'ALTER CHANNEL(A.B) CHLTYPE(SDR) XMITQ(SPARE)\nSTART CHANNEL(SECOND)\nSTOP CHANNEL(SECOND)'
says 10 "A.B already serves" runmqsc A <<<$'ALTER CHANNEL(SECOND) CHLTYPE(SDR) XMITQ(SPARE)\nSTART CHANNEL(SECOND)'
mqsc A <<<$'DELETE CHANNEL(A.B)\nSTART CHANNEL(SECOND)'
