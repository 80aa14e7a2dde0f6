#!/usr/bin/env bash
# Real commands while the time of day jumps by a day, each way. libfaketime moves it for them alone, and leaves
# the monotonic clock as a real jump does.
# labels: faults
source "$(dirname "$0")/dead-letters.lib.sh"
source "$(dirname "$0")/hosts.lib.sh"
cd "$scratch"
library=$(compgen -G '/usr/lib/*/faketime/libfaketime.so.1' || compgen -G '/usr/lib*/faketime/libfaketime.so.1') ||
  skip "needs libfaketime"
[ -z "${QMKIT_SANITIZED-}" ] || skip "libfaketime cannot be loaded before AddressSanitizer"

# clock OFFSET: from the true time.
clock() { echo "$1" >offset.new && mv offset.new offset; }
clock +0
# A static command keeps the true time. So qmput and amqsput always do, and qmget is its dynamic twin.
twins=$(dirname "$(command -v qmget)")/../libexec/qmkit
mkdir bin
for command in qmget qmbrowse qmchannel qmreroute qmstat runmqchl runmqdlq runmqsc; do
  cat >"bin/$command" <<WRAPPER
#!/bin/sh
LD_PRELOAD='$library' FAKETIME_TIMESTAMP_FILE='$scratch/offset' FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 \\
  NO_FAKE_STAT=1 exec '$(PATH=$twins:$PATH command -v $command)' "\$@"
WRAPPER
done
chmod +x bin/*
PATH=$scratch/bin:$PATH

has_ended() { ! kill -0 "$1" 2>/dev/null; }
# ends PROCESS STATUS
ends() { eventually has_ended "$1"; exits "$2" wait "$1"; }
is_watching() { has_ended "$1" || [ -n "$(find "/proc/$1/fd" -lname '*inotify' 2>/dev/null)" ]; }
mqsc QM <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(OFF) PUT(DISABLED)\nDEFINE QLOCAL(IDLE)'

# Expiry follows the time of day. This also shows that the commands see the jumps.
qmput Q --body lasting --expiry 2d
qmput Q --body brief --expiry 1h
clock -1d
same "set back, nothing expires" "lasting brief" "$(bodies Q QM)"
clock +1d
same "set forward, what is due expires" lasting "$(qmget Q --all)"

managers B
connect QM B
# start_waiting SECONDS: a get, a dead-letter handler and a channel, each of which gives up after so long.
start_waiting() {
  mqsc QM <<<"ALTER CHANNEL(QM.B) CHLTYPE(SDR) DISCINT($1)"
  qmget Q --wait "$1s" >got 2>/dev/null &
  get=$!
  runmqdlq IDLE <<<"WAIT($1)"$'\nACTION(RETRY)' &>/dev/null &
  handler=$!
  runmqchl -c QM.B -m QM &>/dev/null &
  channel=$!
  for process in $get $handler $channel; do eventually is_watching "$process"; done
}

# A wait does not grow when the clock goes back.
clock +0
start_waiting 1
clock -1d
ends $get 1
ends $handler 0
ends $channel 0

# Nor does it end when the clock goes forward, and a consumer keeps its claim.
mkfifo gate
put Q QM held
qmget Q --exec 'touch started; read -r _ <gate' &
consumer=$!
eventually test -e started
start_waiting 3600
for offset in -2d +1d; do
  clock $offset
  exits 1 qmget Q --wait 600ms
done
for process in $get $handler $channel; do kill -0 "$process" || fail "a wait ended when the clock went forward"; done
put Q QM next
ends $get 0
same "the waiting get" next "$(<got)"
kill $handler $channel
echo >gate
ends $consumer 0
wait

# A wait for a lock. The holder is a stopped command.
runmqsc QM >/dev/null < <(yes "ALTER QLOCAL(Q) DESCR('busy')" 2>/dev/null) &
holder=$!
eventually stopped_in_transaction $holder
is_queueing() { has_ended "$1" || grep -q "^SigCgt:.[4-7c-f]" "/proc/$1/status"; }  # Its timer has the signal 63.
QM_LOCK_WAIT=0.5 qmget Q 2>/dev/null &
brief=$!
QM_LOCK_WAIT=3600 qmget Q 2>/dev/null &
patient=$!
for process in $brief $patient; do eventually is_queueing "$process"; done
clock -1d
ends $brief 75
clock +2d
QM_LOCK_WAIT=0.3 exits 75 qmget Q
kill -KILL $holder
ends $patient 1 2>/dev/null

# A retry timer is due after either jump, as nothing tells how long it has really run.
table=$'RETRYINT(3600)\nACTION(RETRY) RETRY(9)'
attempts() { runmqdlq --once --json <<<"$table" 2>/dev/null | grep -c refused || true; }
dead 2051 OFF again
put Q QM rerouted
two_hosts
on a mqsc A <<<'ALTER CHANNEL(A.B) CHLTYPE(SDR) SHORTTMR(3600)'
clock +0
on a put IN@B A resent
packets() { on a qmchannel run &>/dev/null || true; find a/spool/B -type f -print -delete | wc -l; }
for offset in +0 +1d -1d; do
  clock $offset
  same "the handler's attempts at $offset" "1 0" "$(attempts) $(attempts)"
  same "packets at $offset" "1 0" "$(packets) $(packets)"
done
clock -2d
lacks "ages" ' -1d' "$(on a qmchannel status -m A 2>&1 || (($? == 75)))"
on a qmchannel run &>/dev/null || true
exchange
same "the channel's message" "resent 0" "$(on b bodies IN B) $(on a depth B A)"

# A paced reroute that was left to the channels does not wait for the clock to catch up.
on a mqsc A <<<$'DEFINE QLOCAL(SRC)\nDEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(B)\nALTER QLOCAL(B) MAXDEPTH(1)'
on a put SRC A 1 2
on a says 3 "is waiting" qmreroute run SRC -m A --yes --all --to IN@B --remote-queue FAR --channel A.B --xmitq B --rate 100/s
clock -3d
exchange && exchange
same "the paced reroute" "resent 1 2" "$(on b bodies IN B)"

# What was dead-lettered before the clock went back is not blamed on later messages.
mqsc B <<<$'DEFINE QLOCAL(IN)\nDEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)'
mqsc QM <<<'DEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(B)'
clock +1d
qmput MISSING@B --body astray --no-forward
qmchannel run &>/dev/null || true
same "it was dead-lettered" astray "$(bodies DLQ B)"
clock +0
exits 0 qmput IN@B --body fine --confirm 30s
says 69 "dead-lettered" qmput MISSING@B --body astray --confirm 30s
clock +1d
qmput MISSING@B --body astray --no-forward
qmchannel run &>/dev/null || true
clock +0
mqsc QM <<<$'STOP CHANNEL(QM.B)\nALTER CHANNEL(QM.B) CHLTYPE(SDR) CONNAME(ELSEWHERE)'
exits 0 qmreroute run Q --yes --all --to IN@B --remote-queue FAR --channel QM.B --xmitq B
same "both arrived" "fine rerouted" "$(bodies IN B)"
says 0 "is sound" qmadmin verify
