#!/usr/bin/env bash
# qmget --reply and --to, qmput --wait-reply, amqsreq and amqsech.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers A B
connect A B
connect B A
mqsc A <<<$'DEFINE QLOCAL(FAR)\nDEFINE QLOCAL(MINE)'
mqsc B <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(OUT) MAXDEPTH(2) MAXMSGL(10)
DEFINE QLOCAL(DLQ)
DEFINE QLOCAL(INIT)
DEFINE PROCESS(ECHO) APPLICID('amqsech')
DEFINE QLOCAL(ECHO) TRIGGER INITQ(INIT) PROCESS(ECHO)
MQSC
export QM_NAME=B
taken() { qmget "$1" "${3-B}" --all --json | jq -r "$2" | paste -sd' '; }
temporary_queues() { { runmqsc --json "$1" <<<'DISPLAY QLOCAL(AMQ.*)' || true; } | jq -r '.attributes.QUEUE // empty'; }
padded() { printf '%-48s' "$1" | tr ' ' 0; }

id=$(qmput Q --body ask --reply-to OUT --priority 7 --correl-id 0a --property a=b --expiry 1h --print-ids)
qmget Q --exec 'tr a-z A-Z' --reply
same "a reply" "ASK 2 7 $id true null {} " \
  "$(taken OUT ".body, .message_type, .priority, .correl_id, .id != \"$id\", .expires, (.properties | tojson), .reply_to")"
id=$(qmput Q --body ask --reply-to OUT --correl-id 0a --expiry 1h --report pass-msg-id,pass-correl-id,pass-discard-and-expiry --print-ids)
qmget Q --exec cat --reply
same "report options" "$id $(padded 0a) true" "$(taken OUT '.id, .correl_id, .expires != null')"

qmput Q --body in --priority 7 --correl-id 0a --property a=b --reply-to MINE@A
exits 3 qmget Q --exec false --to FAR@A
qmget Q --exec 'printf "x\0y\n"' --to FAR@A
same "--to" "eAB5Cg== 7 $(padded 0a) b MINE 0 null" \
  "$(taken FAR '(.body | @base64), .priority, .correl_id, .properties.a, .reply_to, .backout_count, .last_refusal' A)"

put Q B one
says 69 2085 qmget Q --exec 'touch ran' --to TYPO
says 3 "no reply-to queue" qmget Q --exec 'touch ran' --reply
[ ! -e ran ] || fail "the command ran"
says 3 "printed nothing" qmget Q --exec 'false | cat' --to OUT
says 3 MAXMSGL qmget Q --exec 'seq 100' --to OUT
says 3 "exit status 1" qmget Q --exec 'echo half; false' --to OUT
put Q B two three
says 75 2053 qmget Q --all --exec cat --to OUT
same "a full destination" "one two/three 0" "$(taken OUT .body)/$(taken Q '.body, .backout_count')"
put Q B late
says 3 "timed out" qmget Q --exec 'echo half; sleep 60 &' --to OUT --timeout 200ms
says 3 "that a message may have" qmget Q --exec 'cat /dev/zero' --to OUT
qmget Q --exec 'printf "in "; (sleep .3; printf two) &' --to OUT
same "output that outlasts the shell" "in two" "$(taken OUT .body)"
exits 64 qmget Q --reply
exits 64 qmget Q --exec cat --reply --to OUT

# Replies that cannot be delivered.
qmput Q --body lost --reply-to TYPO
says 3 "backout count 1" qmget Q --exec cat --reply
mqsc B <<<'ALTER QMGR DEADQ(DLQ)'
says 0 "dead-lettered 1 message" qmget Q --exec cat --reply
same "a dead-lettered reply" "lost 2 2085 0" "$(taken DLQ '.body, .message_type, .dead_letter.reason') $(depth Q B)"
says 1 "no reply" qmput Q@B A --body late --wait-reply 50ms
qmget Q --exec cat --reply
same "a late reply blocks no channel" "0 0" "$(depth Q B) $(depth A B)"
kept() { taken SYSTEM.DEAD.LETTER.QUEUE '.body, .dead_letter.reason' A; }
same "and is kept, though A has no DEADQ" "late 2085" "$(kept)"

# Replies that have come are kept if their requester ends before it prints them.
printf 'slow\nquick\n' | qmput Q@B A --wait-reply 1h &
has_two() { [ "$(depth Q B)" = 2 ]; }
eventually has_two
qmget Q --contains quick --exec cat --reply
kill -KILL $! && { wait $! 2>/dev/null || true; }
same "an unread reply" "quick 2085 slow" "$(kept) $(qmget Q)"
qmput Q --body slow --body quick --report coa --wait-reply 1h 2>log &
eventually has_two
qmget Q --contains quick --exec cat --reply
kill -TERM $! && { wait $! || true; }
has "a requester that is interrupted" "dead-lettered 1 message" "$(<log)"
same "behind one that never came" "quick slow" "$(taken DLQ .body) $(qmget Q)"

qmput Q@B A --body orphan --wait-reply 1h &
has_request() { [ "$(depth Q B)" = 1 ]; }
eventually has_request
same "a temporary queue" "$(field Q B .reply_to)" "$(temporary_queues A)"
kill -KILL $! && { wait $! 2>/dev/null || true; }
same "after its process's death" "" "$(temporary_queues A)"
same "a request" "orphan 1" "$(taken Q '.body, .message_type')"

for _ in 1 2; do qmget Q --follow --exec 'm=$(cat); [ "$m" != slow ] || sleep .2; printf "<%s>" "$m"' --reply & done
same "in the order of the requests" "<slow> <quick>" "$(printf 'slow\nquick\n' | qmput Q@B A --wait-reply 20s | paste -sd' ')"
same "as JSON" "<j> 2" "$(echo '{"body":"j"}' | qmput Q --json --wait-reply 20s | jq -r '"\(.body) \(.message_type)"')"
same "with report options in the JSON" "<a> <b> <c>" "$(jq -nc '{body: "a", report: 64, correl_id: "0a"}, {body: "b", correl_id: "0b"},
  {body: "c", report: 64, correl_id: "0c"}' | qmput Q --json --wait-reply 20s | jq -r .body | paste -sd' ')"
same "and in the options" "<d>" "$(echo '{"body":"d","correl_id":"0d"}' | qmput Q --json --report pass-correl-id --wait-reply 20s | jq -r .body)"
put MINE A other
same "on a named queue" "<mine> other" "$(qmput Q@B A --body mine --reply-to MINE --wait-reply 20s) $(bodies MINE A)"
same "queues left" "" "$(temporary_queues A)$(temporary_queues B)"

QM_GET_WAIT=0.2 runmqtrm -q INIT >log &
eventually asleep $!
put ECHO B datagram
printf 'one\ntwo\n' | QM_GET_WAIT=2 amqsreq ECHO B | sed 's/AMQ\.[0-9A-F]\{16\}$/AMQ.*/' | cmp - <(printf '%s\n' \
  'Sample AMQSREQ0 start' 'server queue is ECHO' 'replies to AMQ.*' 'response <one>' 'response <two>' 'no more replies' 'Sample AMQSREQ0 end')
has amqsech $'Sample AMQSECHA start\ndatagram\n  -- not a request and discarded\n' "$(cat log)"
has amqsech $'two\nMQGET ended with reason code 2033\nSample AMQSECHA end' "$(cat log)"
says 99 "Invalid input trigger message" amqsech ECHO
says 37 "reason code 2085" amqsreq TYPO B </dev/null
