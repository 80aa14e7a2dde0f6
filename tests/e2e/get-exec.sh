#!/usr/bin/env bash
# qmget --exec: what the command is given, and what its exit status does to the message.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/dead-letters.lib.sh"
cd "$scratch"
mqsc QM <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(TWICE) BOTHRESH(2)
DEFINE QLOCAL(OWN) BOTHRESH(1) BOQNAME(BACKOUT)
DEFINE QLOCAL(BACKOUT) MAXDEPTH(1)
DEFINE QALIAS(ALIAS) TARGET(TWICE)
MQSC

head -c 300000 /dev/urandom >big
id=$(qmput Q --file big --priority 7 --property 'order-id=$(touch hacked)' --print-ids)
same variables "$id Q 7 0 \$(touch hacked) unset" "$(QM_MSG_STALE=1 qmget Q --exec \
  'cmp big && echo "$QM_MSG_ID $QM_MSG_QUEUE $QM_MSG_PRIORITY $QM_MSG_BACKOUT_COUNT $QM_MSG_PROPERTY_order_id ${QM_MSG_STALE-unset}"')"
[ ! -e hacked ] || fail "a property was run"
qmput Q --file big --property "a=$(printf '%0100000d' 0)" --property "b=$(printf '%0100000d' 0)"
exits 0 qmget Q --exec true
exits 1 qmget Q --exec true
exits 64 qmget Q --exec true --json
exits 64 qmget Q --retry-delay 1s

put Q QM good bad fine
says 3 "backout count 1; it stays" qmget Q --all --exec 'grep -v bad'
says 3 "backout count 2; it stays" qmget Q --all --wait 200ms --exec 'echo no way >&2; exit 9'
same "with BOTHRESH(0) it stays" "bad 2 exit status 9: no way" "$(field Q QM '.body, .backout_count, .last_refusal.detail')"
put Q QM next
says 75 "stays as it was" qmget Q --all --exec 'echo >>ran; exit 75'
same "75 stops the run and counts nothing" "1 2 0" "$(wc -l <ran) $(field Q QM .backout_count)"
empty Q

id=$(qmput TWICE --body poison --print-ids)
exits 3 qmget ALIAS --exec false
exits 3 qmget ALIAS --exec 'seq 100000 >&2; kill -KILL $$'
same "at the threshold" "$id 2 2362 TWICE QM" "$(field DLQ QM '.id, .backout_count, (.dead_letter | .reason, .dest_queue, .dest_qmgr)')"
detail=$(field DLQ QM .dead_letter.detail)
[[ $detail == "killed by signal 9: "*" 99999 100000" && ${#detail} -lt 600 ]] || fail "detail: $detail"
empty DLQ

put OWN QM one two
says 3 "moved to DLQ" qmget OWN --all --exec false
same "BOQNAME, and then DEADQ" "one two" "$(bodies BACKOUT QM) $(bodies DLQ QM)"
mqsc QM <<<"ALTER QMGR DEADQ(' ')"
put OWN QM three
says 3 "BACKOUT on QM is full" qmget OWN --all --exec false
same "with nowhere to go" "three 1" "$(field OWN QM '.body, .backout_count')"
mqsc QM <<<$'ALTER QMGR DEADQ(DLQ)\nALTER QLOCAL(DLQ) BOTHRESH(1)'
exits 3 qmget DLQ --all --exec false
same "a dead letter is not dead-lettered onto its own queue" OWN "$(field DLQ QM .dead_letter.dest_queue)"
empty DLQ

qmget TWICE --follow --retry-delay 50ms --exec false 2>/dev/null &
put TWICE QM again
eventually has_depth DLQ 1
kill $! && wait $!

mkfifo gate
put Q QM straggler
exits 0 qmget Q --exec '(read -r _ <gate) >/dev/null &'
echo >gate

seq 60 | qmput Q
for worker in 1 2 3; do qmget Q --all --exec 'cat; echo' >"worker$worker" & done
wait
same "workers share a queue" "$(seq 60)" "$(sort -n worker?)"
