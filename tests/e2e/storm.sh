#!/usr/bin/env bash
# labels: faults
# Every feature at once on three managers, under random SIGKILL, SIGSTOP and SIGINT, against a ledger.
# SEED chooses the signals, and DURATION is in seconds. tests/faults/storm/flows.py says what each queue is for.
source "$(dirname "$0")/lib.sh"
needs python3
cd "$scratch"
PATH+=:$(dirname "$(command -v crtmqm)")/../tests/mqi

managers A B C
connect A B
connect B A
cluster K A B C
queues() { printf 'DEFINE QLOCAL(%s) MAXDEPTH(999999999)\n' "${@:2}" | mqsc "$1"; }
queues A DLQ WORK ANSWERS REPORTS NEWS.HERE WRONG UNITS UNITS.HERE
queues B DLQ PLAIN ASK REPORTED SHARED RESCUED UNITS.THERE WHOLE
queues C DLQ WORKED LATE ON.TIME INIT STARTED NEWS.THERE SHARED RIGHT
for name in A B C; do mqsc $name <<<"ALTER QMGR DEADQ(DLQ)"; done
mqsc A <<'MQSC'
DEFINE TOPIC(NEWS) TOPICSTR('news')
DEFINE SUB(NEWS) TOPICSTR('news') DEST(NEWS.HERE)
DEFINE TOPIC(MOVED) TOPICSTR('moved')
DEFINE QALIAS(MOVED) TARGTYPE(TOPIC) TARGET(MOVED)
DEFINE SUB(MOVED.HERE) TOPICSTR('moved') DEST(UNITS.HERE)
DEFINE SUB(MOVED.THERE) TOPICSTR('moved') DEST(UNITS.THERE) DESTQMGR(B)
MQSC
mqsc B <<'MQSC'
DEFINE QLOCAL(SMALL) MAXDEPTH(8) BOTHRESH(1)
ALTER QLOCAL(SHARED) CLUSTER(K)
MQSC
mqsc C <<MQSC
DEFINE TOPIC(NEWS) TOPICSTR('news')
DEFINE SUB(NEWS) TOPICSTR('news') DEST(NEWS.THERE)
DEFINE PROCESS(START) APPLICID('$scratch/started')
DEFINE QLOCAL(TRIGGERED) MAXDEPTH(999999999) TRIGGER INITQ(INIT) PROCESS(START)
ALTER QLOCAL(SHARED) CLUSTER(K)
MQSC
printf '#!/bin/sh\nexec qmget TRIGGERED C --all --exec cat --to STARTED\n' >started
chmod +x started
qmtask create news -m A --source-topic news --target-unit C --target-topic news --start min

QM_LOCK_WAIT=200 python3 -B "$project/tests/faults/storm/main.py" "${SEED:-1}" "${DURATION:-10}"

for name in A B C; do says 0 "is sound" qmadmin verify -m $name; done
says 0 "" qmstat --trouble
