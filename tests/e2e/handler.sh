#!/usr/bin/env bash
# What runmqdlq does, from run to run, and the example table.
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<'MQSC'
DEFINE QLOCAL(FULL) MAXDEPTH(0)
DEFINE QLOCAL(WORK) BOTHRESH(1)
DEFINE QLOCAL(PARKED)
DEFINE QLOCAL(REPLIES)
DEFINE QALIAS(BACK) TARGET(DLQ)
MQSC
# once TABLE: what one run logs.
once() { runmqdlq --once --json <<<"$1" 2>/dev/null | jq -r '"\(.action)/\(.attempt)/\(.result)"' | paste -sd' '; }
patient=$'ACTION(RETRY) RETRY(3)\nACTION(FWD) FWDQ(PARKED)'

dead 2053 FULL one
same "the first attempt" RETRY/1/refused "$(once $'RETRYINT(3600)\n'"$patient")"
same "the next is not due" "" "$(once $'RETRYINT(3600)\n'"$patient")"
same "another rule does not reset the count" RETRY/2/refused "$(once $'RETRYINT(0)\nREASON(1) ACTION(DISCARD)\n'"$patient")"
same "the last, and then the next rule" "RETRY/3/refused FWD/1/done" "$(once $'RETRYINT(0)\n'"$patient")"
same parked "one 2053" "$(field PARKED QM '.body, .dead_letter.reason')"
empty PARKED

put WORK QM poison
for expected in RETRY/1/done RETRY/2/done RETRY/3/done FWD/1/done; do
  exits 3 qmget WORK --exec false
  same "a message that returns keeps its count" $expected "$(once $'RETRYINT(0)\n'"$patient")"
done
empty PARKED

dead 2053 FULL backs-off
for _ in 1 2 3 4 5 6 7 8 9 10; do once $'RETRYINT(0)\nACTION(RETRY) RETRY(99)' >/dev/null; done
same "ten attempts make 10ms over 5s" "" "$(once $'RETRYINT(10ms..1h)\nACTION(RETRY) RETRY(99)')"
same "the longest interval" RETRY/11/refused "$(once $'RETRYINT(1ms..2ms)\nACTION(RETRY) RETRY(99)')"
says 65 "such as 5s..10m" runmqdlq --once <<<$'RETRYINT(1h..5s)\nACTION(RETRY)'
empty DLQ

dead 2053 FULL waited
says 0 AMQ8709 runmqdlq <<<$'WAIT(NO) RETRYINT(0)\n'"$patient"
has "the start" "started to process INPUTQ(DLQ)." "$output"
same "WAIT(NO) sees its attempts through" waited "$(qmget PARKED)"

dead 2053 FULL looped
says 0 "leads back to DLQ" runmqdlq <<<$'WAIT(NO)\nACTION(FWD) FWDQ(BACK) HEADER(NO) RETRY(999999999)'
same "forwarding to the input queue" "looped 2053" "$(field DLQ QM '.body, .dead_letter.reason')"
says 3 "1 message that no rule will take" runmqdlq --once <<<'REASON(2085) ACTION(DISCARD)'
exits 0 runmqdlq --once <<<$'REASON(2053) ACTION(IGNORE)\nACTION(DISCARD)'
put DLQ QM bare
says 3 "1 message without a dead-letter header" runmqdlq --once <<<'ACTION(DISCARD)'
same "only that stays" bare "$(qmget DLQ --all)"

members='"reply_to":"REPLIES@QM"' dead 2085 GONE answer
dead 2051 WORK home
exits 0 runmqdlq --once <<<$'ACTION(FWD) FWDQ(&REPLYQ) FWDQM(&REPLYQM) HEADER(NO)\nACTION(FWD) FWDQ(&DESTQ) FWDQM(&DESTQM)'
same variables "answer null home 2051" "$(field REPLIES QM '.body, .dead_letter') $(field WORK QM '.body, .dead_letter.reason')"
empty WORK

members='"user":"no.such.user"' dead 2053 WORK foreign
dead 2053 WORK own
exits 3 runmqdlq --once <<<'ACTION(RETRY) PUTAUT(CTX)'
same "PUTAUT(CTX)" "own foreign 2035" "$(bodies WORK QM) $(listed unresolved '.body, .last_refusal.reason')"
mqsc QM <<<"SET AUTHREC PROFILE(WORK) OBJTYPE(QUEUE) PRINCIPAL('no.such.user') AUTHADD(PUT)"
exits 0 runmqdlq --once <<<$'RETRYINT(0)\nACTION(RETRY) PUTAUT(CTX) RETRY(2)'
same "once granted" "own foreign" "$(qmget WORK --all | paste -sd' ')"

dead 2053 FULL {1..20}
dead 2053 WORK {1..20}
for run in 1 2 3; do runmqdlq --once --json <<<"$patient" >"$scratch/run$run" 2>/dev/null & done
wait
same "overlapping runs make one attempt each" "40 40 20" \
  "$(cat "$scratch"/run? | wc -l) $(jq -r .id "$scratch"/run? | sort -u | wc -l) $(depth WORK QM)"
empty DLQ WORK

runmqdlq >/dev/null 2>&1 <<<'ACTION(RETRY)' &
for count in 1 2; do
  dead 2053 WORK late
  eventually has_depth WORK $count
done
mqsc QM <<<'ALTER QLOCAL(DLQ) GET(DISABLED)'
wait $! || fail "GET(DISABLED) did not end the handler normally"
mqsc QM <<<'ALTER QLOCAL(DLQ) GET(ENABLED)'
empty WORK

# The example, by the command lines of its crontab and its systemd unit.
example=$project/examples/dead-letters
managers QM1
mqsc QM1 <"$example/setup.mqsc"
mqsc QM1 <<<$'DEFINE QLOCAL(WORK)\nDEFINE QLOCAL(FULL) MAXDEPTH(0)'
installed() { sed "s|/etc/qmkit/|$example/|; s|/var/log/qmkit/|$scratch/|"; }
for command in "$(grep runmqdlq "$example/crontab" | cut -d' ' -f6-)" "$(sed -n 's/^ExecStart=//p' "$example/qmkit-dead-letters.service")"; do
  qmput DLQ QM1 --json <<'JSON'
{"body":"room","dead_letter":{"reason":2053,"dest_queue":"WORK"}}
{"body":"no room","dead_letter":{"reason":2053,"dest_queue":"FULL"}}
{"body":"lost","dead_letter":{"reason":2085,"dest_queue":"MISSING"}}
{"body":"late reply","message_type":2,"dead_letter":{"reason":2085,"dest_queue":"AMQ.0123"}}
{"body":"poison","dead_letter":{"reason":2362,"dest_queue":"WORK"}}
JSON
  exits 0 sh -c "$(installed <<<"$command")"
  same example "room poison / no room / lost" "$(bodies WORK QM1) / $(bodies DLQ QM1) / $(bodies DLQ.PARKED QM1)"
  for queue in WORK DLQ DLQ.PARKED; do qmget $queue QM1 --all >/dev/null; done
done
