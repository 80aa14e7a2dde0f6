#!/usr/bin/env bash
# The register of open handles, as MQSC shows it.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM
export QM_NAME=QM
mqsc QM <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(IDLE)\nDEFINE QALIAS(ALIAS) TARGET(Q)'
shown() { { runmqsc --json QM <<<"$1" || true; } | jq -r ".attributes // empty | $2" | paste -sd' '; }
counts_are() { [ "$(shown 'DISPLAY QSTATUS(Q) IPPROCS OPPROCS' '.IPPROCS, .OPPROCS')" = "$1" ]; }

mkfifo input
qmget ALIAS --follow >/dev/null &
getter=$!
qmput Q <input &
putter=$!
exec 3>input
eventually counts_are "1 1"
same "another queue" 0 "$(shown 'DISPLAY QLOCAL(IDLE) IPPROCS' .IPPROCS)"
same "a consumer's handle" "Q qmget $getter SHARED NO $(id -un)" \
  "$(shown 'DISPLAY QSTATUS(*) TYPE(HANDLE) OPENTYPE(INPUT) ALL' '.QUEUE, .APPLTAG, .PID, .INPUT, .OUTPUT, .USERID')"
same "a producer's" "$putter" "$(shown 'DISPLAY QSTATUS(Q) TYPE(HANDLE) WHERE(OUTPUT EQ YES) PID' .PID)"
says 10 AMQ8565E runmqsc QM <<<'DISPLAY QSTATUS(IDLE) TYPE(HANDLE)'
connection=$(shown "DISPLAY CONN(*) WHERE(APPLTAG EQ 'qmget')" .CONN)
same "a connection" "$getter ALIAS MQOO_INPUT_SHARED" "$(shown "DISPLAY CONN($connection) TYPE(*)" '.PID, .OBJNAME, .OPENOPTS')"
same "connections" "2 3" "$(shown 'DISPLAY CONN(*)' .CONN | wc -w) $(shown 'DISPLAY QMSTATUS CONNS' .CONNS)"

kill -KILL $getter && { wait $getter 2>/dev/null || true; }
counts_are "0 1"
exec 3>&-
wait $putter
counts_are "0 0"
says 10 AMQ8461E runmqsc QM <<<'DISPLAY CONN(*)'
