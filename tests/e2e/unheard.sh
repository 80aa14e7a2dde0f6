#!/usr/bin/env bash
# A message that is moved, or a worker's result, is never published to nobody, and a job tells of its dead copies.
source "$(dirname "$0")/lib.sh"
needs jq
managers A B
connect A B
for name in A B; do
  mqsc $name <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE TOPIC(T) TOPICSTR('t') LOGAGE(0)
DEFINE QALIAS(TO.T) TARGTYPE(TOPIC) TARGET(T)
MQSC
done
export QM_NAME=A

put Q A 1
says 69 2550 qmreroute run Q --all --to TO.T@B --yes
says 69 2550 qmget Q --exec cat --to TO.T
says 69 2550 qmget Q --exec cat --to topic://typo
dmpmqmsg -m A -i Q -F "$scratch/q.dump" -q
says 0 2550 sh -c "! dmpmqmsg -m A -f $scratch/q.dump -o TO.T"
same "what was refused" 1 "$(bodies Q A)"
says 0 2550 dmpmqmsg -m A -I Q -o TO.T@B
put Q A 2 3
says 3 2550 qmdlq retry --queue Q -n 1 --to TO.T@B
says 0 2550 qmget Q --exec cat --to TO.T@B
same "what found nobody on another manager" "1 2550 2 2550 3 2550" "$(field DLQ B '.body, .dead_letter.reason')"

qmput Q --body 4 --reply-to TO.T
says 0 2550 qmget Q --exec cat --reply
same "a reply" "4 2550" "$(field DLQ A '.body, .dead_letter.reason')"

mqsc A <<<$'DEFINE QLOCAL(FULL) MAXDEPTH(0)\nDEFINE SUB(S) TOPICSTR(\'t\') DEST(FULL)'
put Q A 5 6
says 0 "2 would be dead-lettered" qmreroute plan Q --all --to topic://t
says 0 "2 would be dead-lettered" qmdlq retry --queue Q --all --to topic://t --dry-run
says 3 "dead-lettered 1 message, the last for FULL" qmreroute run Q -n 1 --all --to topic://t --yes
says 3 "dead-lettered 1 message, the last for FULL" qmdlq retry --queue Q --all --to topic://t
