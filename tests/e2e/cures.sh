#!/usr/bin/env bash
# The commands that are printed as cures work when they are pasted.
source "$(dirname "$0")/dead-letters.lib.sh"
# paste TEXT: runs the first command of the text, which is on a line of its own or follows a colon.
paste_cure() {
  local line
  line=$(grep -m1 -oP '(^ *|: )\K(echo .* \| runmqsc|qm(?!kit)[a-z]+|endmqm|strmqm|crtmqm) .*' <<<"$1") || fail "no command in [$1]"
  exits 0 bash -c "$line"
}
# mended COMMAND...: it fails, and works once its cure has been pasted.
mended() {
  local said
  ! said=$("$@" 2>&1) || fail "$* did not fail"
  paste_cure "$(tail -n +2 <<<"$said")"
  exits 0 "$@"
}
# by_summary WHAT: the cure and the command of the summary's one group empty the dead-letter queue.
by_summary() {
  local group cure
  group=$(qmdlq summary --json)
  cure=$(jq -r .cure <<<"$group")
  [[ $cure != *runmqsc* ]] || paste_cure "$cure"
  paste_cure "$(jq -r .command <<<"$group")"
  same "$1" 0 "$(depth DLQ QM)"
}

mqsc QM <<'MQSC'
DEFINE QLOCAL('full/q%') MAXDEPTH(0)
DEFINE QLOCAL(SHUT) PUT(DISABLED) GET(DISABLED)
DEFINE QLOCAL(SHORT) MAXMSGL(1)
DEFINE QLOCAL(ORDERS)
DEFINE QALIAS(DANGLING) TARGET(UNBORN)
MQSC
for queue in 'full/q%' SHUT SHORT nowhere DANGLING; do mended qmput "$queue" --body hello; done
mended qmget SHUT
managers ENDED HOLDING
endmqm -z -i ENDED
mended qmbrowse SYSTEM.DEFAULT.LOCAL.QUEUE ENDED
mended qmdlq list -m ENDED
mended qmstat -m UNBORN
put SYSTEM.DEFAULT.LOCAL.QUEUE HOLDING kept
mended dltmqm HOLDING

mqsc QM <<<$'ALTER QLOCAL(\'full/q%\') MAXDEPTH(1)\nALTER QLOCAL(SHUT) PUT(DISABLED)\nALTER QLOCAL(SHORT) MAXMSGL(1)'
dead 2053 'full/q%' $(seq 6000) && by_summary "a full queue"
dead 2051 SHUT a && by_summary "an inhibited queue"
dead 2030 SHORT long && by_summary "a long message"
dead 2085 never.defined a && by_summary "a missing queue"
dead 2085 ORDRES mistyped && by_summary "a mistyped queue"
same "where it was meant to go" mistyped "$(bodies ORDERS QM)"

dead 2362 ORDERS wrong
EDITOR='sed -i s/wrong/right/' paste_cure "$(qmdlq summary --json | jq -r .cure)"
by_summary "a poison message"
same "its edit" "mistyped right" "$(bodies ORDERS QM)"
mqsc QM <<<'DEFINE QLOCAL(PARKED)'
put PARKED QM headless
qmdlq archive --queue PARKED --all 2>/dev/null
exits 10 runmqsc <<<'DELETE QLOCAL(PARKED)'
paste_cure "$output"
has "the archive's listing" headless "$output"
paste_cure "$(qmdlq summary --queue PARKED --state archived --json | jq -r .command)"
same "a restored message with no header" headless "$(bodies PARKED QM)"

mqsc QM <<<$'DEFINE QLOCAL(SLOW) MAXDEPTH(1)\nDEFINE SUB(\'slow one\') TOPICSTR(\'news\') DEST(SLOW)'
seq 5 | qmput --topic news 2>/dev/null
qmput DLQ --json <<<'{"body":"order","dead_letter":{"reason":2053,"dest_queue":"SLOW"}}'
paste_cure "$(qmdlq summary | grep -F 'slow one keeps filling SLOW')"
qmput --topic news --body later 2>/dev/null
same "a slow subscriber" order "$(bodies DLQ QM)"

qmget SLOW >/dev/null
qmput DLQ --json <<<'{"body":"wanted","dead_letter":{"reason":2053,"dest_queue":"SLOW"}}'
paste_cure "$(qmdlq summary --contains wanted --json | jq -r .command)"
same "a summary's selection" "wanted order" "$(bodies SLOW QM) $(qmget DLQ)"

managers WEST DR
connect QM WEST
connect QM DR
connect DR QM
mqsc WEST <<<$'DEFINE QLOCAL(SHIP)\nDEFINE QLOCAL(BILL)'
mqsc DR <<<$'DEFINE QLOCAL(HOLD)\nDEFINE QREMOTE(WEST) RNAME(\' \') RQMNAME(WEST) XMITQ(QM)'
mqsc QM <<<'STOP CHANNEL(QM.WEST)'
seq 20 | qmput SHIP@WEST 2>/dev/null
put BILL@WEST QM bill 2>/dev/null
exits 0 qmreroute run WEST --all --to HOLD@DR --merge --yes
qmreroute undo "$(qmreroute jobs --json | tail -1 | jq .job)" >"$scratch/back" 2>/dev/null || true
exits 0 bash -e "$scratch/back"
exits 1 qmstat --trouble -m QM
paste_cure "$output"
same "an undone reroute of a transmission queue" "$(seq 20 | paste -sd' ')/bill" "$(bodies SHIP WEST)/$(bodies BILL WEST)"

mqsc QM <<'MQSC'
DEFINE TOPIC(MUTE) TOPICSTR('mute') PUB(DISABLED)
DEFINE QREMOTE(ASTRAY) RNAME(IN) RQMNAME(FAR) XMITQ(UNMADE)
DEFINE QLOCAL(PLAIN)
DEFINE QREMOTE(MISLED) RNAME(IN) RQMNAME(FAR) XMITQ(PLAIN)
MQSC
mended qmput --topic mute --body hello
mended qmbrowse --topic "prices/it's new" --count
for queue in ASTRAY MISLED; do mended qmput "$queue" --body hello; done
managers HOLDER
mqsc HOLDER <<<'DEFINE QLOCAL(BRIM) MAXDEPTH(1)'
put BRIM HOLDER a
exits 1 qmstat --trouble -m HOLDER
paste_cure "$output"
exits 0 qmstat --trouble -m HOLDER
exits 69 qmchannel untrust NOBODY
paste_cure "$output"

# Each cure leads to the next, from a manager that has no route to a message that has arrived.
managers NEAR FAR
mqsc FAR <<<'DEFINE QLOCAL(IN)'
mended qmput IN@FAR NEAR --body first
for _ in "no sender" "no receiver"; do
  exits 1 qmstat --trouble -m NEAR
  paste_cure "$output"
done
qmchannel run -m NEAR --resend
same "a channel made of cures" first "$(bodies IN FAR)"
mqsc NEAR <<<'ALTER QLOCAL(FAR) GET(DISABLED)'
put IN@FAR NEAR second 2>/dev/null
exits 1 qmstat --trouble -m NEAR
paste_cure "$output"
same "an inhibited transmission queue" "first second" "$(bodies IN FAR)"
mended qmdlq list -m FAR

for name in FAR DR; do mqsc $name <<<'DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1777) CONTROL(QMGR)'; done
mqsc NEAR <<<$'DEFINE QLOCAL(PORT) USAGE(XMITQ)\nDEFINE CHANNEL(BY.PORT) CHLTYPE(SDR) CONNAME(\'localhost(1777)\') XMITQ(PORT)'
mqsc DR <<<'DEFINE CHANNEL(BY.PORT) CHLTYPE(RCVR)'
exits 10 runmqsc NEAR <<<'PING CHANNEL(BY.PORT)'
paste_cure "$output"
mqsc NEAR <<<'PING CHANNEL(BY.PORT)'

exits 64 qmput ORDERS --body counted --correl-id 1000
qmput ORDERS --body counted --correl-id "$(grep -oE 'text:[0-9]+' <<<"$output")"
qmput ORDERS --body other --correl-id 10
same "a counter's id" counted "$(qmget ORDERS --correl-id text:1000 --all)"

# A summary's command moves just the messages that its group counted.
managers PICKED
mqsc PICKED <<<$'DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)\nDEFINE QLOCAL(A)\nDEFINE QLOCAL(B)'
for selection in "--range 2..3" "--range 4.." "-n 2"; do
  mqsc PICKED <<<$'CLEAR QLOCAL(DLQ)\nCLEAR QLOCAL(A)'
  printf '{"body":"m","dead_letter":{"reason":2053,"dest_queue":"%s"}}\n' A B A A B | qmput DLQ PICKED --json
  # shellcheck disable=SC2086  # It is an option and its value.
  eval "$(qmdlq summary -m PICKED --json $selection | jq -r '.command | select(contains("--dest A"))')"
  same "moved for $selection" 1 "$(depth A PICKED)"
done
