#!/usr/bin/env bash
# labels: mqsc
# The fields of the status displays, and their order, which monitoring scripts parse.
source "$(dirname "$0")/lib.sh"

managers QM FAR
connect QM FAR
mqsc QM <<<$'DEFINE QLOCAL(Q) MONQ(HIGH)\nDEFINE QLOCAL(UNWATCHED)\nALTER CHANNEL(QM.FAR) CHLTYPE(SDR) MONCHL(LOW)' 2>/dev/null
fields() { runmqsc --json QM <<<"$1" | jq -r '.attributes | keys_unsorted | join(" ")'; }
value() { runmqsc --json QM <<<"$1 $2" | jq -r ".attributes.$2"; }

has "the banner" Copyright "$(runmqsc QM </dev/null | sed -n 1p)"
same "QSTATUS MONITOR" "QUEUE TYPE CURDEPTH LGETDATE LGETTIME LPUTDATE LPUTTIME MONQ MSGAGE QTIME" \
  "$(fields 'DISPLAY QSTATUS(Q) MONITOR')"
same "CHSTATUS MONITOR" "CHANNEL CHLTYPE CONNAME CURRENT MONCHL RQMNAME STATUS SUBSTATE XMITQ XQMSGSA" \
  "$(fields 'DISPLAY CHSTATUS(*) CHLTYPE(SDR) MONITOR')"
same "MONCHL" LOW "$(value 'DISPLAY CHSTATUS(QM.FAR)' MONCHL)"
says 10 AMQ8420I runmqsc QM <<<'DISPLAY CHSTATUS(*) CHLTYPE(MQTT)'

same "HOSTNAME" "$(uname -n)" "$(value 'DISPLAY QMSTATUS' HOSTNAME)"
same "QMFSSZ" "$(($(stat -f -c '%b * %S' "$QM_HOME") >> 20))" "$(value 'DISPLAY QMSTATUS' QMFSSZ)"

put Q QM letter
put UNWATCHED QM letter
dates() { runmqsc --json QM <<<"DISPLAY QSTATUS($1) MONITOR" | jq -r '.attributes | "\(.LPUTDATE)/\(.LGETDATE)"' | tr 0-9 n; }
same "after a put" "nnnn-nn-nn/" "$(dates Q)"
same "with MONQ(OFF)" "/" "$(dates UNWATCHED)"
says 0 "UNCOM(YES)" qmget Q QM --exec 'echo "DISPLAY QSTATUS(Q) UNCOM" | runmqsc QM'
same "after a get" "nnnn-nn-nn/nnnn-nn-nn" "$(dates Q)"
same "UNCOM afterwards" NO "$(value 'DISPLAY QSTATUS(Q)' UNCOM)"

qmget Q QM --follow >/dev/null &
is_read() { [ "$(value 'DISPLAY QSTATUS(Q)' IPPROCS)" = 1 ]; }
eventually is_read
same "a waiting consumer" "1 0 2" \
  "$(value 'DISPLAY QLOCAL(Q)' IPPROCS) $(value 'DISPLAY QLOCAL(Q)' OPPROCS) $(value 'DISPLAY QMSTATUS' CONNS)"
