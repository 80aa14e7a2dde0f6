#!/usr/bin/env bash
# How messages reach the dead-letter queue, and how a rules table run from cron takes them off it.
source "$(dirname "$0")/lib.sh"
managers A B
connect A B
mqsc B <<<'DEFINE QLOCAL(GOOD)'
put MISSING@B A lost
put GOOD@B A behind
same "with no dead-letter queue both wait" "2 0" "$(depth B A) $(depth GOOD B)"
has "the channel" "STATUS(RETRYING)" "$(runmqsc A <<<'DISPLAY CHSTATUS(A.B)')"

for name in A B; do mqsc $name <<<$'DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)'; done
qmchannel run --resend >/dev/null
same "the channel goes on" "behind" "$(bodies GOOD B)"
same "unknown queue" "2085 MISSING" "$(field DLQ B '.dead_letter | .reason, .dest_queue')"

put B A "no transmission header"
same "a plain put to a transmission queue" 271 "$(field DLQ A .dead_letter.reason)"

mqsc B <<<$'DEFINE QLOCAL(SMALL) MAXDEPTH(1)\nDEFINE QLOCAL(PARKED)'
put SMALL@B A first second
exits 2 qmdlq check -m B --warn 1 --crit 2
same "the first fitted" first "$(qmget SMALL B)"
runmqdlq DLQ B >/dev/null <<'RULES'
WAIT(NO)
* A full queue may have room again. Park the rest, header and all.
REASON(MQRC_Q_FULL) ACTION(RETRY)
ACTION(FWD) FWDQ(PARKED) +
  HEADER(YES)
RULES
same "retried without its header" "second null" "$(field SMALL B '.body, .dead_letter')"
same "parked with it" "lost 2085" "$(field PARKED B '.body, .dead_letter.reason')"
exits 0 qmdlq check -m B --queue DLQ --warn 1 --crit 2
says 1 PARKED@B qmdlq check -m B --warn 1 --crit 2
