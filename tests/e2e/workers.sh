#!/usr/bin/env bash
# qmget --exec: which message is next, and what a death, a timeout and a retry delay do to it.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/dead-letters.lib.sh"
cd "$scratch"
mqsc QM <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(TWICE) BOTHRESH(2)
MQSC
mkfifo gate
is_gone() { ! kill -0 "$1" 2>/dev/null || [[ $(cat "/proc/$1/stat" 2>/dev/null) == *") Z "* ]]; }
is_free() { qmget "$1" --exec 'touch free; exit 75' 2>/dev/null || rm free 2>/dev/null; }

put Q QM 1 2 3
same "an urgent message is next" "1 urgent 2 3" "$(qmget Q -n 4 --exec \
  'm=$(cat); echo "$m"; [ "$m" != 1 ] || qmput Q --priority 9 --body urgent' | paste -sd' ')"

# A killed worker's command keeps the message until it ends. The message is then next, with a backout.
put Q QM held 2 3
qmget Q --exec 'echo $$ >pid; read -r _ <gate' &
eventually test -s pid
kill -KILL $! && { wait $! 2>/dev/null || true; }
exits 1 qmget Q --contains held
same "after a worker's death" "2:0 held:1 3:0" "$(qmget Q --all --retry-delay 1h --exec \
  'm=$(cat); echo "$m:$QM_MSG_BACKOUT_COUNT"
   [ "$m" != 2 ] || { echo >gate; while grep -qs ") [RS]" "/proc/$(cat pid)/stat"; do sleep .02; done; }' 2>said | paste -sd' ')"
has "the next worker" "its worker died; backout count 1" "$(cat said)"

put TWICE QM killer
has_moved() { qmget TWICE --exec 'kill -KILL $PPID' || has_depth DLQ 1; }
eventually has_moved 2>/dev/null
same "a message that kills its workers" "2 2362 its worker died" "$(field DLQ QM '.backout_count, (.dead_letter | .reason, .detail)')"
empty DLQ

put Q QM kept
exits 75 qmget Q --exec '(read -r _ <gate) >/dev/null 2>&1 & exit 75'
same "giving a message back is no death, and a straggler does not hold it" 0 "$(qmget Q --json | jq .backout_count)"
echo >gate

# --timeout ends children that have left the group, lost their parent, or ignore SIGTERM.
put Q QM hangs quick
says 3 "timed out after 500ms; backout count 1" qmget Q --all --timeout 500ms --exec 'grep -q quick && exit
  setsid sleep 60 & echo $! >pids; (sleep 60 & echo $! >>pids); (trap "" TERM; exec sleep 60) & echo $! >>pids
  trap "exit 0" TERM; wait'
same "children" 3 "$(wc -l <pids)"
while read -r pid; do eventually is_gone "$pid"; done <pids
same "what timed out" hangs "$(bodies Q QM)"
exits 137 qmget Q --timeout 300ms --exec 'kill -KILL $PPID; exec sleep 60 >/dev/null 2>&1'
eventually is_free Q
same "the timeout outlives its worker" 2 "$(qmget Q --json | jq .backout_count)"

# The retry delay is kept with the message, and doubles.
put Q QM flaky
for expected in 20m 40m 1h 1h; do
  says 3 "due again in $expected" qmget Q --include-delayed --retry-delay 20m..1h --exec false
  says 1 "a delayed message is due in" qmget Q --exec true
done
exits 1 qmget Q
same "--include-delayed" flaky "$(qmget Q --include-delayed)"
put Q QM flaky
exits 3 qmget Q -n 3 --wait 20s --retry-delay 100ms..1s --exec 'date +%s%3N >>tries; [ "$QM_MSG_BACKOUT_COUNT" = 2 ]'
mapfile -t times <tries
((times[1] - times[0] >= 100 && times[2] - times[1] >= 200)) || fail "tried at ${times[*]}"
has_depth Q 0
exits 64 qmget Q --exec true --retry-delay 1m..5s
exits 64 qmget Q --exec true --timeout 0
exits 64 qmget Q --timeout 5s

# The end of a worker's reader is no fault of the messages.
managers READER
mqsc READER <<<$'DEFINE QLOCAL(Q) BOTHRESH(1) BOQNAME(BAD)\nDEFINE QLOCAL(BAD)'
seq 20 | qmput Q READER
says 74 "Broken pipe" bash -o pipefail -c "qmget Q READER --all --exec 'sleep 0.05; cat; echo' | head -1"
same "blamed" 0 "$(depth BAD READER)"

# A worker that is stopped past its --timeout does not blame a command that ended in time.
mqsc READER <<<'CLEAR QLOCAL(Q)'
put Q READER order
qmget Q READER --timeout 1s --exec 'kill -STOP $PPID' &
eventually is_stopped $!
sleep 1.1
kill -CONT $!
wait $!
same "what is left" "0 0" "$(depth Q READER) $(depth BAD READER)"

# A command that makes a process group of its own is ended too.
put Q READER order
exits 3 timeout 20 qmget Q READER --timeout 300ms --exec 'exec timeout 60 sleep 60'
same "what is left" "0 1" "$(depth Q READER) $(depth BAD READER)"
