#!/usr/bin/env bash
# --where in the commands that select, and a subscription's SELECTOR.
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers M
export QM_NAME=M
mqsc M <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(R)
DEFINE QLOCAL(BIG)
DEFINE QLOCAL(LATE)
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE SUB(S) TOPICSTR('t/#') DEST(BIG) SELECTOR('amount > 99 AND region IN (''n'', ''s'')')
MQSC
printf '{"body":"%s","properties":{"amount":%s,"region":"%s"}}\n' a 9 n b 100 n c 1000 w d '"500"' s >orders
where() { qmbrowse Q --bodies --where "$@" | paste -sd' '; }

qmput Q --json <orders
ids=$(seq 3 | qmput Q --priority 1 --print-ids)
same "text as a number" "b c d" "$(where 'amount BETWEEN 10 AND 1e3')"
same "what is missing" "c d" "$(where "NOT region = 'n'")"
same "several, and other options" d "$(where 'amount > 99' --where "region <> 'w'" --match '[cd]')"
same "a field" "1 2 3" "$(where 'Root.MQMD.Priority = 1')"
same "one id of a batch" 2 "$(where "JMSMessageID = 'ID:$(sed -n 2p <<<"$ids")'")"
same qmget "1 2 3" "$(qmget Q --all --where 'region IS NULL' | paste -sd' ')"

says 64 "column 10 of the selector: expected a name or a value, not AND" qmget Q --all --where 'amount > AND 1'
has "the mark" $'\n  amount > AND 1\n           ^' "$output"
says 64 "is empty" qmget Q --all --where ''
says 64 "at most 100 deep" qmget Q --all --where "$(printf '(%.0s' {1..101})a"
says 64 "at most 10240 bytes" qmget Q --all --where "a = '$(printf '%010235d' 0)'"

dmpmqmsg -m M -i Q -f dump -q --where "region = 'n'"
dmpmqmsg -m M -f dump -o R -q --where 'amount > 9'
same dmpmqmsg b "$(qmget R --all)"
exits 0 qmreroute run Q --where 'amount < 10' --to R --yes
same qmreroute "a, b c d" "$(bodies R M), $(bodies Q M)"
jq -c '.dead_letter = {reason: 2053, dest_queue: "R", dest_qmgr: "M"}' orders | qmput DLQ --json
exits 0 qmdlq retry --where "region = 'w'"
same qmdlq "a c" "$(bodies R M)"

# A subscription keeps to JMS's types, so the text "500" is not more than 99.
says 0 "3 " qmput --topic t/x --json <orders
same subscription b "$(qmget BIG --all)"
has SELTYPE "SELTYPE(STANDARD)" "$(runmqsc M <<<'DISPLAY SUB(S) SELTYPE')"
says 10 "column 7 of the selector" runmqsc M <<<"ALTER SUB(S) SELECTOR('a = 1 b')"

# What no subscriber selects has no receiver, so it is refused, and a move leaves it where it is.
exits 69 qmput --topic t/x --json --require-receiver < <(tail -3 orders)
has "no receiver" 2550 "$output"
same "up to the first with no receiver" b "$(qmget BIG --all)"
mqsc M <<<$'DEFINE TOPIC(T) TOPICSTR(\'t\') LOGSIZE(0)\nDEFINE QALIAS(TO.T) TARGET(T) TARGTYPE(TOPIC)'
exits 3 qmreroute run Q --all --to TO.T --yes
same "a move to a topic" "b, c d" "$(qmget BIG --all), $(bodies Q M)"

qmput --topic t/low --retain --body low --typed-property amount:int8=1
qmput --topic t/high --retain --body high --typed-property amount:int64=100
mqsc M <<<"DEFINE SUB(L) TOPICSTR('t/#') DEST(LATE) SELECTOR('amount > 99 AND MQTopicString LIKE ''t/%''')"
same retained high "$(bodies LATE M)"
mqsc M <<<"ALTER SUB(L) SELECTOR('')"
qmput --topic t/x --body any
same "no selector" "high any" "$(bodies LATE M)"
