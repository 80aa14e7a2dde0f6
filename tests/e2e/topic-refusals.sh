#!/usr/bin/env bash
# What becomes of a publication when a subscriber's queue refuses its copy.
. "$(dirname "$0")/lib.sh"
needs jq
managers A
mqsc A <<'MQSC'
DEFINE TOPIC(T) TOPICSTR('t')
DEFINE QLOCAL(BIG)
DEFINE QLOCAL(SMALL) MAXDEPTH(3) MAXMSGL(10)
DEFINE QLOCAL(DLQ) MAXDEPTH(4)
DEFINE SUB(S.BIG) TOPICSTR('t') DEST(BIG)
DEFINE SUB(S.SMALL) TOPICSTR('t') DEST(SMALL)
MQSC
publish() { printf '%s\n' "$@" | qmput --topic t A; }
reset() { printf 'CLEAR QLOCAL(%s)\n' BIG SMALL DLQ | mqsc A; }
logged() { qmbrowse --topic t A --count; }

# With no dead-letter queue, a publication reaches every durable subscriber and the log, or none.
says 75 "go on from line 4" publish 1 2 3 4 5
has cause "subscription S.SMALL" "$output"
has reason 2502 "$output"
same "all or none" "1 2 3|1 2 3|3" "$(bodies BIG A)|$(bodies SMALL A)|$(logged)"
reset
exits 75 qmput --topic t A --atomic < <(seq 5)
same atomic "0 3" "$(depth BIG A) $(logged)"
says 65 2030 publish short "far too long for it" after
same "too long" short "$(bodies BIG A)"
reset

# Only a topic that asks for it leaves a copy out.
mqsc A <<<"ALTER TOPIC(T) NPMSGDLV(ALLAVAIL)"
says 0 "2 left out" publish 1 2 3 4 5
same ALLAVAIL "5 3" "$(depth BIG A) $(depth SMALL A)"
mqsc A <<<"ALTER TOPIC(T) NPMSGDLV(ASPARENT)
ALTER QMGR DEADQ(DLQ)"
reset

# A refused copy is dead-lettered under the subscription's name.
says 0 "3 were dead-lettered" publish 1 "far too long for it" 2 3 4 5
same "dead letters" "2030 2053 2053" "$(field DLQ A .dead_letter.reason)"
same names "S.SMALL SMALL S.SMALL SMALL S.SMALL SMALL" "$(field DLQ A '.subscription, .dead_letter.dest_queue')"
mqsc A <<<"ALTER QLOCAL(SMALL) MAXDEPTH(9) MAXMSGL(99)"
before=$(logged)
says 3 2550 qmdlq retry -m A --all --to topic://nobody
qmdlq retry -m A --all
same "the retry reaches that subscriber alone" "6 6 $before" "$(depth SMALL A) $(depth BIG A) $(logged)"
reset

# Two subscriptions share a queue, and then the dead-letter queue: 3 + 4 places hold three pairs.
mqsc A <<<"ALTER QLOCAL(SMALL) MAXDEPTH(3)
DEFINE SUB(S.TWIN) TOPICSTR('t') DEST(SMALL)"
says 75 "go on from line 4" publish 1 2 3 4 5 6
same shared "3 3 3" "$(depth BIG A) $(depth SMALL A) $(depth DLQ A)"
reset

mqsc A <<<"ALTER TOPIC(T) USEDLQ(NO)"
says 75 "USEDLQ(NO)" publish 1 2
same "USEDLQ(NO)" "1 0" "$(depth BIG A) $(depth DLQ A)"

# A topic cannot stand in for a queue that must keep what it is given.
mqsc A <<'MQSC'
DEFINE QALIAS(TO.T) TARGTYPE(TOPIC) TARGET(T)
DEFINE QLOCAL(STREAMED) STREAMQ(TO.T) STRMQOS(MUSTDUP)
MQSC
says 65 "cannot be a STREAMQ" qmput STREAMED A --body x
