#!/usr/bin/env bash
# Trigger messages, and runmqtrm.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/dead-letters.lib.sh"
cd "$scratch"
# program COMMAND: what the process runs, with the triggered queue in $queue.
program() { printf '#!/bin/bash\nqueue=${1:8:48}; queue=${queue%%%% *}; echo "$queue" >>runs\n%s\n' "$1" >app; : >runs; }
program '' && chmod +x app
mqsc QM <<MQSC
DEFINE QLOCAL(INIT)
DEFINE PROCESS(APP) APPLICID('$scratch/app') USERDATA('user''s data')
DEFINE QLOCAL(FIRST) TRIGGER INITQ(INIT) PROCESS(APP) TRIGMPRI(2) DEFPRTY(5) TRIGDATA('''; touch hacked; ''\$(touch hacked)')
DEFINE QLOCAL(EVERY) TRIGGER TRIGTYPE(EVERY) INITQ(INIT) PROCESS(APP)
DEFINE QLOCAL(DEPTH) TRIGGER TRIGTYPE(DEPTH) TRIGDPTH(3) INITQ(INIT) PROCESS(APP)
MQSC
runs_are() { [ "$(paste -sd' ' runs)" = "$1" ]; }
once() { exits "${2-0}" runmqtrm -m QM -q INIT --once; same "runs" "$1" "$(paste -sd' ' runs)"; : >runs; }

put FIRST QM a
has_depth INIT 0
program 'printf %s "$#:$1" >argument; qmget "$queue" --all >/dev/null'
once FIRST
same MQTMC2 "$(printf '1:TMC    2%-48s%-48s%-64s    %-256s%128s%-128s%-48s' FIRST APP "'; touch hacked; '\$(touch hacked)" \
  "$scratch/app" '' "user's data" QM)" "$(cat argument)"
[ ! -e hacked ] || fail "TRIGDATA was run"
once ""

qmput FIRST --priority 1 --body low
qmput FIRST --delay 1h --body later
put DEPTH QM 1 2
once ""
qmget FIRST --all --include-delayed >/dev/null
put DEPTH QM 3
once DEPTH
says 0 NOTRIGGER runmqsc QM <<<'DISPLAY QLOCAL(DEPTH) TRIGGER'

program 'qmget "$queue" >/dev/null'
put EVERY QM 1 2 3
put FIRST QM 1 2
once "EVERY EVERY EVERY FIRST FIRST"

program 'qmget "$queue" --exec "exit 75"'
put FIRST QM stuck
once FIRST 20
same "a failed program's trigger message" "265 MQTRIG 684" "$(field DLQ QM '.dead_letter.reason, .format') $(qmbrowse DLQ --raw | wc -c)"
empty FIRST

# What a message says of the program is not believed.
program ''
qmget DLQ --raw | sed "s|$scratch/app|$(printf "%-$((${#scratch} + 4))s" 'touch hacked #')|" | qmput INIT --file -
put INIT QM junk
once FIRST 20
[ ! -e hacked ] || fail "a message was run"
same "what is no trigger message" "junk 266" "$(field DLQ QM '.body, .dead_letter.reason')"

# Any consumer of the INITQ is a monitor, and a put makes its trigger messages in its own commit.
qmget INIT --follow --contains never >/dev/null &
eventually asleep $!
put FIRST QM a
put FIRST QM b
has_depth INIT 1
put EVERY QM 1 2
has_depth INIT 3
kill $! && wait $!
empty INIT && empty FIRST && empty EVERY

program 'qmget "$queue" --all >>got'
qmget FIRST --follow --contains never >/dev/null &
consumer=$!
eventually asleep $consumer
runmqtrm -m QM -q INIT >log 2>&1 &
monitor=$!
eventually asleep $monitor
put FIRST QM waits
qmput EVERY --delay 300ms --body due
eventually runs_are EVERY
kill -KILL $consumer && { wait $consumer 2>/dev/null || true; }
eventually runs_are "EVERY FIRST"
eventually has_depth INIT 0
same "after a delay, and after a consumer's death" "due waits" "$(paste -sd' ' got)"

# A program that opens the queue and leaves messages is started again.
program 'qmget "$queue" --exec "test \$QM_MSG_BACKOUT_COUNT = 1" || true'
put FIRST QM flaky
eventually has_depth FIRST 0
runs_are "FIRST FIRST"
endmqm QM >/dev/null 2>&1
exits 10 wait $monitor
has log "End of application trigger." "$(cat log)"
exits 20 runmqtrm -m NONE

# A program that always fails leaves one dead letter.
managers FAILING
mqsc FAILING <<MQSC
DEFINE QLOCAL(INIT)
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE PROCESS(APP) APPLICID('false')
DEFINE QLOCAL(EVERY) TRIGGER TRIGTYPE(EVERY) INITQ(INIT) PROCESS(APP)
MQSC
put EVERY FAILING 1 2 3
! runmqtrm -m FAILING -q INIT --once >log 2>&1 || fail "the monitor hides its program's failure"
same "starts, and dead letters" "3 1" "$(grep -c 'Error starting' log) $(depth DLQ FAILING)"
