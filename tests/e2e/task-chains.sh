#!/usr/bin/env bash
# A message that several chains of routing tasks bring to one topic is published there once.
source "$(dirname "$0")/lib.sh"
managers A B C
connect A B; connect A C; connect B C
for m in A B C; do mqsc $m <<<"DEFINE TOPIC(T) TOPICSTR('t')"; done
mqsc C <<<"DEFINE QLOCAL(S)
DEFINE SUB(S) TOPICSTR('t/#') DEST(S)"
# task FROM TO SOURCE TARGET [NAME]
task() { qmtask create "${5:-to$2}" -m "$1" --source-topic "$3" --target-unit "$2" --target-topic "$4" --start min 2>/dev/null; }
arrived() { qmchannel run && qmget S C --all | paste -sd' '; }

task A B t t; task A C t t
printf '1\n2\n' | qmput --topic t/x A
same "by one chain" "1 2" "$(arrived)"
task B C t t
same "by a later chain that starts at the oldest" "" "$(arrived)"
qmput --topic t/y A --msg-id 0a --body 3 --body 4
seq 5 7 | qmput --topic t A
same "by both, whatever their ids" "3 4 5 6 7" "$(arrived)"
same "the log" "1 2 3 4 5 6 7" "$(qmbrowse --topic t C --bodies | paste -sd' ')"

qmtask stop toC -m A; qmtask delete toC -m A; task A C t t
same "a replay" "1 2 3 4 5 6 7" "$(arrived)"

for unit in B C; do qmtask stop to$unit -m A; qmtask delete to$unit -m A; done
mqsc A <<<"DELETE TOPIC(T)
DEFINE TOPIC(T) TOPICSTR('t')
DEFINE TOPIC(X) TOPICSTR('t/x')"
task A C t/x t/x inner
qmput --topic t/x A --body 8
same "an offset that comes again in a topic defined anew" 8 "$(arrived)"
task A B t t
qmput --topic t/x A --body 9
same "from the logs of two nested topics" 9 "$(arrived)"

task A C t/x t/other other
same "to another topic string" "8 9" "$(arrived)"

# The offsets that come again reach C by a chain that has not brought them before.
managers D
connect D C
mqsc D <<<"DEFINE TOPIC(T) TOPICSTR('t')"
cp -a "$QM_HOME/qmgrs/D" "$scratch/copy"
task D C t t
# Each has the same put time, as messages from one dump may have.
publish() { printf '{"body":"%s","put_time":"2020-01-02T03:04:05Z"}\n' "$@" | qmput --json --topic t D; }
publish 10 11
same "before a manager is put back" "10 11" "$(arrived)"
rm -r "$QM_HOME/qmgrs/D"; cp -a "$scratch/copy" "$QM_HOME/qmgrs/D"
connect D B
task D B t t
publish 12
publish 13
same "after it is put back with cp" "12 13" "$(arrived)"
connect D A
task D A t t
same "and those by a further chain" "" "$(arrived)"
