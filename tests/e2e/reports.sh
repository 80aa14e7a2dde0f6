#!/usr/bin/env bash
# Reports of arrival, delivery, expiry and exception, with their options.
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers A B
connect A B
connect B A
export QM_NAME=A
mqsc A <<'MQSC'
DEFINE QLOCAL(BACK)
DEFINE QLOCAL(Q) STREAMQ(COPY)
DEFINE QLOCAL(COPY)
DEFINE QLOCAL(R) MAXDEPTH(2)
DEFINE SUB(S1) TOPICSTR(T) DEST(R)
DEFINE SUB(S2) TOPICSTR(T) DEST(R)
MQSC
mqsc B <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)'
ask() { qmput "$1" --reply-to BACK --report "$2" "${@:3}"; }
# reports [JQ_FILTER]: takes them all.
reports() { qmget BACK --all --json | jq -r "${1:-.feedback}" | paste -sd' '; }

ids=$(seq 2 | ask Q@B coa,cod --priority 6 --print-ids | paste -sd' ')
has "the request, in words" "coa,cod" "$(qmbrowse Q B)"
same "the same in JSON" "coa,cod coa,cod" "$(field Q B .report_options)"
has "the report, in words" "MQFB_COA" "$(qmbrowse BACK)"
same arrival "$ids" "$(reports .correl_id)"
qmget Q B --all >/dev/null
same delivery "MQFB_COD 4 B 6 0 MQFB_COD 4 B 6 0" \
  "$(reports '.feedback_name, .message_type, .put_appl_name, .priority, (.body | length)')"

# Data and ids. A move, a streamed copy and a failed command make no report.
ask Q coa-with-data,MQRO_COD_WITH_FULL_DATA,pass-msg-id,pass-correl-id --body "$(printf '%0150d' 0)" \
  --msg-id 0a --correl-id 0b --property k=v
qmreroute run Q --all --to R --yes 2>/dev/null
qmget COPY >/dev/null
exits 3 qmget R --exec false
qmget R --exec true
same options "259 100 150 0a 0b v 260 150 150 0a 0b v" \
  "$(reports '.feedback, (.body | length), .original_length, .id[:2], .correl_id[:2], .properties.k')"

ask T coa --topic --body x
same "each subscriber's copy" "259 259" "$(reports)"
qmget R --all >/dev/null

# Expiry is reported once, whether a put needs the room, a channel meets it, or nobody looks at the queue.
seq 2 | ask R expiry-with-data,coa,pass-discard-and-expiry,discard --expiry 1s
same "what is passed on" "discard true discard true" "$(reports '.report_options, .expires != null')"
ask Q@B expiry-with-data --expiry 1s --body unsent --no-forward
qmput Q B --reply-to BACK@A --report expiry-with-data --expiry 1s --body idle
sleep 1.1
put R A room
qmchannel run
same expiry "1 2 idle unsent" "$(reports 'select(.feedback == 258) | .body' | tr ' ' '\n' | sort | paste -sd' ')"
mqsc B <<<'DEFINE QLOCAL(ONE) MAXDEPTH(1)'
qmput ONE B --reply-to BACK@A --report expiry --expiry 0.1s --body old
sleep 0.2
put ONE B new
same "a put that takes the room sends the report" 258 "$(reports)"
ask Q expiry --expiry 0.2s --body x
same "a waiting reader" 258 "$(qmget BACK --wait 20s --json | jq .feedback)"
same "no second report" "0 0" "$(depth Q A) $(depth BACK A)"

ask LATER@B exception-with-data,coa --body kept 2>/dev/null
ask LATER@B exception,discard --body dropped 2>/dev/null
same exception "2085 kept 2085 " "$(reports '.feedback, .body')"
same "only one is dead-lettered" kept "$(bodies DLQ B)"
exits 0 qmput LATER@B --report discard --body dropped
lacks "a discarded message" dead-lettered "$output"
says 69 discarded qmput LATER@B --report discard --body dropped --confirm 5s
mqsc B <<<'DEFINE QLOCAL(LATER)'
qmdlq retry -m B --all 2>/dev/null
same "arrival after a retry" 259 "$(reports)"

# A report that can go nowhere does not fail the put, and is not lost.
says 0 dead-lettered qmput Q --body x --reply-to TYPO --report coa
same "the last resort" "259 TYPO" "$(field SYSTEM.DEAD.LETTER.QUEUE A '.feedback, .dead_letter.dest_queue')"
qmbrowse SYSTEM.DEAD.LETTER.QUEUE --json | qmput BACK --json

says 65 2027 qmput Q --body x --report coa
says 64 "'cao' is not a report option" qmput Q --body x --reply-to BACK --report cao

# What is discarded is not said to be safe.
says 69 "It is gone" qmput NOWHERE@B --body x --report discard --confirm 20s
mqsc A <<<'DEFINE QLOCAL(SPARE)'
mqsc B <<<'DEFINE QLOCAL(SINGLE) MAXDEPTH(1)'
seq 3 | qmput SPARE --report discard
says 3 "2 of them were refused on the way and discarded" qmreroute run SPARE --all --to SINGLE@B --rate 1000/s --yes
lacks "discards" dead-lettered "$output"

# A report that --wait-reply has told of is no dead letter, unless it carries data.
mqsc B <<<'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
qmget SYSTEM.DEAD.LETTER.QUEUE --all >/dev/null
says 65 "with the report 2085" qmput NOWHERE@B --body bare --wait-reply 20s --report exception
says 65 "with the report 2085" qmput NOWHERE@B --body whole --wait-reply 20s --report exception-with-full-data,discard
same "what the requester leaves" whole "$(bodies SYSTEM.DEAD.LETTER.QUEUE A)"
