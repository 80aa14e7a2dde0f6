#!/usr/bin/env bash
# qmstat's table, JSON, metrics and live view.
source "$(dirname "$0")/lib.sh"
needs jq
says 0 "has no manager" qmstat
managers CALM QM1 QM2
connect QM1 QM2
mqsc QM2 <<<$'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)\nDEFINE QLOCAL(FAR)\nDEFINE TOPIC(T) TOPICSTR(\'t\')'
mqsc QM1 <<<$'DEFINE QLOCAL(A) MAXDEPTH(100)\nDEFINE QLOCAL(B) MAXDEPTH(10)\nDEFINE QLOCAL(LOST) USAGE(XMITQ)\nDEFINE TOPIC(T) TOPICSTR(\'t\')'
pick() { qmstat --json | jq -r "select(.type == \"$1\") | $2" | paste -sd' '; }
same "no trouble" "" "$(pick trouble .text)"
exits 0 qmstat
lacks "the table" SYSTEM.DEFAULT "$output"
says 0 SYSTEM.DEFAULT.LOCAL.QUEUE qmstat --all

# The oldest message is last in line, behind more than a glance takes in.
qmput A QM1 --json <<<'{"body":"old","put_time":"2020-01-01T00:00:00Z"}'
mqsc QM1 <<<"ALTER QLOCAL(A) MAXDEPTH(1000)"
seq 150 | jq -c '{body: "x", priority: 5, properties: {n: tostring}}' | qmput A QM1 --json
seq 9 | qmput B QM1
qmget B QM1 >/dev/null
qmtask create COPY -m QM1 --source-topic t --target-unit QM2 --target-topic t --start min >/dev/null 2>&1
qmtask stop COPY -m QM1 >/dev/null 2>&1
seq 4 | qmput --topic t QM1 2>/dev/null
{
  put NOWHERE@QM2 QM1 dead
  put X@LOST QM1 stranded
  mqsc QM1 <<<"STOP CHANNEL(QM1.QM2)"
  put FAR@QM2 QM1 waiting1 waiting2
} 2>/dev/null

same "troubles" "channel:QM1.QM2 queue:B queue:LOST dead_letters:SYSTEM.DEAD.LETTER.QUEUE" "$(pick trouble '.kind + ":" + .name')"
same "the order of managers" "QM1 QM2 CALM" "$(pick manager .name)"
same "a queue" "8 10 9 1" "$(pick queue 'select(.name == "B") | .depth, .max_depth, .in, .out')"
has "the oldest" 2020-01-01T00:00:00 "$(pick queue 'select(.name == "A") | .oldest')"
mqsc CALM <<<"DEFINE QLOCAL(LATE)"
{ seq 150 | jq -c '{body: "x", properties: {n: tostring}}'; echo '{"body":"old","put_time":"2021-01-01T00:00:00Z"}'; } | qmput LATE CALM --json
has "the oldest, behind others of its priority" 2021-01-01T00:00:00 "$(pick queue 'select(.name == "LATE") | .oldest')"
says 1 "queue LATE holds a message" qmstat CALM --trouble --max-age 1h
qmget LATE CALM --contains old >/dev/null
exits 0 qmstat CALM --trouble --max-age 1h
mqsc CALM <<<"DELETE QLOCAL(LATE) PURGE"
same "dead letters" "0 1 0" "$(pick manager .dead_letters)"
same "a sender" "STOPPED 2" "$(pick channel 'select(.qmgr == "QM1") | .state, .backlog')"
same "a task" "COPY 4" "$(pick task '.name, .lag')"
exits 0 qmstat -m QM1
same "the first line" "! QM1: channel QM1.QM2 is STOPPED, with 2 messages waiting" "${output%%$'\n'*}"
has "the table" "[########..]  80%" "$output"
lacks "one manager's table" CALM "$output"

# Scattered messages count as many as they are, not as the span that they came from.
mqsc CALM <<<$'DEFINE QLOCAL(FROM)\nDEFINE QLOCAL(TO)'
put FROM CALM keep drop drop keep
qmget FROM CALM --all --contains drop >/dev/null 2>&1
mqsc CALM <<<"MOVE QLOCAL(FROM) TOQLOCAL(TO)"
same "flows" "TO 2 0 FROM 4 4" "$(pick queue 'select(.qmgr == "CALM") | .name, .in, .out')"

metrics=$(qmstat --prometheus)
has metrics 'qmkit_queue_depth{qmgr="QM1",queue="B"} 8'$'\n' "$metrics"
has metrics 'qmkit_dead_letters{qmgr="QM2"} 1'$'\n' "$metrics"
has metrics 'qmkit_task_lag{qmgr="QM1",task="COPY"} 4' "$metrics"
has metrics '# TYPE qmkit_queue_in_total counter' "$metrics"
same "malformed samples" "" "$(grep -vE '^(# (HELP|TYPE) qmkit_[a-z_]+ .+|qmkit_[a-z_]+\{([a-z]+="[^"]*",?)+\} [0-9.e+-]+)$' <<<"$metrics" || true)"
same "repeated series" "" "$(grep -v '^#' <<<"$metrics" | cut -d' ' -f1 | sort | uniq -d)"
same "split families" "" "$(grep -v '^#' <<<"$metrics" | cut -d'{' -f1 | uniq | sort | uniq -d)"

qmstat -m CALM --watch --interval 100ms >"$scratch/frames" &
eventually grep -qs FROM "$scratch/frames"
seq 1000 | qmput FROM CALM
eventually grep -qE 'FROM +1000 .* [1-9][0-9.]* +0$' "$scratch/frames"
kill $!
same "frames" 2 "$(qmstat --watch --interval 100ms -n 2 | grep -c ', every 100ms')"
exits 64 qmstat --interval 1s
exits 64 qmstat --watch --json
exits 69 qmstat -m NONE

# An ended manager is shown, and a damaged one hides no other.
endmqm -i QM2 2>/dev/null
echo junk >"$QM_HOME/qmgrs/CALM/store.db"
says 3 "! CALM: " qmstat
has "the table" ended "$output"
exits 74 qmstat -m CALM
says 0 'qmkit_manager_up{qmgr="CALM"} 0' qmstat --prometheus

managers SHUT
mqsc SHUT <<<$'DEFINE QLOCAL(DLQ) PUT(DISABLED)\nALTER QMGR DEADQ(DLQ)\nDEFINE QLOCAL(WORK)\nDEFINE QALIAS(IN) TARGET(WORK)'
says 1 "the dead-letter queue cannot be used" qmstat -m SHUT --trouble --need-consumer IN
has "an alias" "queue WORK has no consumer" "$output"
mqsc SHUT <<<$'ALTER QLOCAL(DLQ) PUT(ENABLED)\nDEFINE QALIAS(GONE) TARGET(NOTHING)'
says 1 "names no local queue" qmstat -m SHUT --trouble --need-consumer GONE
says 1 "has no consumer" qmstat -m SHUT --trouble --need-consumer SYSTEM.DEFAULT.INITIATION.QUEUE
