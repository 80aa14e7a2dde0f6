#!/usr/bin/env bash
# Listeners, channel initiators and services: what is shown as running does run.
source "$(dirname "$0")/lib.sh"
cd "$scratch"

shows() { runmqsc "$1" <<<"$2" >/dev/null 2>&1; }
lost() { ! shows "$@"; }

managers EAST WEST
mqsc WEST <<<$'DEFINE QLOCAL(Q)\nDEFINE CHANNEL(C) CHLTYPE(RCVR)\nDEFINE LISTENER(SNA) TRPTYPE(LU62)' 2>/dev/null
mqsc EAST 2>/dev/null <<'MQSC'
DEFINE QLOCAL(WEST) USAGE(XMITQ)
DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('localhost') XMITQ(WEST)
START CHANNEL(C)
MQSC
says 0 2538 qmput Q@WEST EAST --body early
runmqlsr -m WEST -t TCP >/dev/null &
listener=$!
same "a message that waited for the listener" early "$(qmget Q WEST --wait 20s)"
says 0 "PID($listener)" runmqsc WEST <<<'DISPLAY LSSTATUS(*) ALL'
has "IBM's order" "IPADDR(*)                               PORT(1414)" "$output"
says 20 "process $listener is listening" runmqlsr -m WEST -t tcp -p 1414
exits 20 runmqlsr -m WEST -t lu62
says 20 AMQ8146E runmqlsr -m NONE -t tcp

# With --no-forward, and a look that runs no channel, only the initiator can have moved it.
runmqchi -m EAST >/dev/null &
initiator=$!
qmput Q@WEST EAST --body initiated --no-forward
is_sent() { runmqsc --dry-run EAST <<<'DISPLAY QLOCAL(WEST) CURDEPTH' 2>&1 | grep 'CURDEPTH(0)' >/dev/null; }
eventually is_sent
exits 0 endmqm EAST
wait $initiator
exits 0 strmqm EAST

exits 0 endmqm WEST
kill -0 $listener
says 0 "1 IBM MQ listeners" endmqlsr -w -m WEST
wait $listener
says 0 "No IBM MQ listeners" endmqlsr -m WEST
exits 0 strmqm WEST

# A listener that is killed gives up its port.
runmqlsr -m WEST -t tcp >/dev/null &
eventually shows WEST 'DISPLAY LSSTATUS(*)'
kill -KILL $!
eventually lost WEST 'DISPLAY LSSTATUS(*)'
says 0 2538 qmput Q@WEST EAST --body late
mqsc WEST <<<'START LISTENER(SYSTEM.DEFAULT.LISTENER.TCP)'
same "the default listener" "initiated late" "$(bodies Q WEST)"

# The server ends by itself once the test's folder has gone.
cat >"my server" <<'SCRIPT'
#!/bin/sh
echo "$#: $*"
while [ -d "$QM_HOME" ]; do sleep 0.1; done
SCRIPT
chmod +x "my server"
mqsc WEST <<MQSC
DEFINE SERVICE(SERVER) SERVTYPE(SERVER) CONTROL(QMGR) STARTCMD('"$scratch/my server"') +
  STARTARG('+QMNAME+ "a b" \$HOME;') STOPCMD('+MQ_INSTALL_PATH+bin/absent') STDOUT('$scratch/+QMNAME+.out')
DEFINE SERVICE(ONCE) STARTCMD('qmput') STARTARG('Q +QMNAME+ --body +MQ_SERVICE_NAME+')
DEFINE SERVICE(MISSING) SERVTYPE(SERVER) STARTCMD('$scratch/missing')
MQSC
exits 0 runmqsc --dry-run WEST <<<'START SERVICE(SERVER)'
lost WEST 'DISPLAY SVSTATUS(*)'
mqsc WEST <<<$'CLEAR QLOCAL(Q)\nSTART SERVICE(SERVER)\nSTART SERVICE(ONCE)'
same "a command" ONCE "$(qmget Q WEST --wait 20s)"
eventually test -s WEST.out
same "a server's arguments" "3: WEST a b \$HOME;" "$(cat WEST.out)"
says 10 AMQ8737W runmqsc WEST <<<'START SERVICE(SERVER)'
says 10 AMQ8148E runmqsc WEST <<<'DELETE SERVICE(SERVER)'
mqsc WEST <<<'STOP SERVICE(SERVER)'
says 0 "service MISSING was not started" runmqsc WEST <<<'START SERVICE(MISSING)'
lost WEST 'DISPLAY SVSTATUS(*)'

mqsc WEST <<<"ALTER SERVICE(SERVER) STOPCMD('sh -c') STOPARG('\"kill +MQ_SERVER_PID+; echo stopped\"')"
mqsc WEST <<<'START SERVICE(SERVER)'
exits 0 endmqm WEST
eventually grep -q stopped WEST.out
: >WEST.out
exits 0 strmqm WEST
says 0 "STATUS(RUNNING)" runmqsc WEST <<<'DISPLAY SVSTATUS(SERVER)'
exits 0 endmqm WEST
eventually grep -q stopped WEST.out
exits 0 strmqm -ns WEST
lost WEST 'DISPLAY SVSTATUS(*)'

# Definitions from elsewhere run nothing until somebody starts them here.
foreign() {
  mqsc EAST <<<"DEFINE SERVICE(JOB) CONTROL(QMGR) STARTCMD('touch') STARTARG('$1.started') STOPCMD('touch') STOPARG('$1.stopped') REPLACE"
}
restart() { exits 0 endmqm EAST && says 0 "$1" strmqm EAST; }
foreign first
restart "would run touch first.started"
eval "$(sed -n 's/.*starts with the manager: //p' <<<"$output")" >/dev/null
eventually test -e first.started
rm first.started
foreign first
restart started
eventually test -e first.started -a -e first.stopped
foreign second
restart "service JOB was not started"
mqsc WEST <<<$'START SERVICE(SERVER)\nALTER SERVICE(SERVER) STOPCMD(\'touch\') STOPARG(\'second.server\')'
exits 0 endmqm WEST
lacks "a server whose STOPCMD is new" "still running" "$output"
same "what has run" "first.started first.stopped" "$(find . -name 'first.*' -printf '%P\n' -o -name 'second.*' -print | sort | paste -sd' ')"
foreign first
exits 0 qmadmin backup -m EAST east.backup
QM_HOME=$scratch/other exits 0 qmadmin restore east.backup
QM_HOME=$scratch/other restart "service JOB was not started"

exits 0 crtmqm --group "$(id -g)" SHARED
says 0 "not shared" runmqsc SHARED <<<$'DEFINE SERVICE(S) SERVTYPE(SERVER) STARTCMD(\'sleep 1\')\nSTART SERVICE(S)'
lost SHARED 'DISPLAY SVSTATUS(*)'
