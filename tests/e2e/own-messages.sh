#!/usr/bin/env bash
# Commands judge their own messages, tell of every dead letter that they make, and lose none to a topic.
source "$(dirname "$0")/lib.sh"
managers A B
connect A B
mqsc B <<'MQSC'
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE QLOCAL(Q)
DEFINE QLOCAL(ONE) MAXDEPTH(1)
MQSC

qmput MISSING@B A --msg-id 0a --body theirs --no-forward
says 0 "dead-lettered 1 message" qmput Q@B A --msg-id 0a --body mine --confirm 20s
qmput Q@B A --body theirs --no-forward
says 75 2053 qmput ONE@B A --body fits --body mine --confirm 20s
same "the dead letters" "theirs mine" "$(bodies DLQ B)"

for reader in "qmget Q B" "qmbrowse Q B" "qmchannel status -m B"; do
  qmput MISSING@B A --body lost --no-forward
  # shellcheck disable=SC2086
  says 0 "B dead-lettered 1 message" $reader
  same "warnings from $reader" 1 "$(grep -c 'warning: B dead-lettered' <<<"$output")"
done

mqsc B <<<"CLEAR QLOCAL(Q)"
qmput Q B --msg-id 0a --body a1 --body a2
qmput Q B --msg-id 0b --body b
same "one message for each id" "a1 b" "$(qmget Q B --id 0a --id 0b | paste -sd' ')"
qmput Q B --msg-id 0a --body a3
says 1 "no message on Q for 1 id" qmreroute plan Q -m B --id 0a --id 0b --to DLQ

mqsc B <<<"DEFINE QLOCAL(MUST) STREAMQ(ONE) STRMQOS(MUSTDUP)"
says 3 "would retry 0" qmdlq retry -m B --all --to MUST --dry-run

mqsc A <<'MQSC'
DEFINE TOPIC(T) TOPICSTR('t') LOGAGE(0)
DEFINE QALIAS(TO.TOPIC) TARGET(T) TARGTYPE(TOPIC)
DEFINE QLOCAL(WORK) BOTHRESH(1) BOQNAME(TO.TOPIC)
MQSC
put WORK A precious
says 3 "cannot be a backout queue" qmget WORK A --exec false
same "what the worker left" precious "$(bodies WORK A)"
