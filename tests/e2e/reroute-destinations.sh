#!/usr/bin/env bash
# Each kind of destination, each strip mode, the search for a queue, and the plan.
source "$(dirname "$0")/reroute.lib.sh"
managers A B C
connect A B
connect A C
mqsc A < <(printf 'DEFINE QLOCAL(%s)\n' SRC ONE TWO REST)
mqsc B < <(printf 'DEFINE QLOCAL(%s)\n' FAR TWIN)
mqsc C <<<'DEFINE QLOCAL(TWIN)'
reset() { mqsc A < <(printf 'CLEAR QLOCAL(%s)\n' SRC ONE TWO REST); mqsc B <<<'CLEAR QLOCAL(FAR)'; }
letters() { { letter a1 ONE A; letter b1 FAR B; letter t1 TWO A; letter a2 ONE A; echo '{"body":"plain"}'; } | qmput SRC A --json; }

# --to-original
letters
plan=$(qmreroute plan SRC -m A --all --to-original --json)
same "groups" "FAR@B=1 ONE@A=2 TWO@A=1" "$(jq -r '.destinations[] | "\(.destination)=\(.moving)"' <<<"$plan" | paste -sd' ')"
same "the plan's counts" "5 5 4 1" "$(jq -r '"\(.depth) \(.selected) \(.moving) \(.failures[0].count)"' <<<"$plan")"
has "the route" "channel A.B -> B" "$plan"
same "a plan moves nothing" 5 "$(depth SRC A)"
says 3 "1 message not moved from SRC" reroute --all --to-original
same "originals" "a1 a2|t1|b1|plain" "$(bodies ONE A)|$(bodies TWO A)|$(bodies FAR B)|$(bodies SRC A)"
same "they count as retried" "null 1" "$(field TWO A '.dead_letter, .retries')"
reset && letters
exits 0 reroute --all --to-original --to REST
same "the fallback" "plain|a1 a2|" "$(bodies REST A)|$(bodies ONE A)|$(bodies SRC A)"
reset && letters
exits 0 reroute -n 3 --to-original
same "a limit covers all destinations together" "a2 plain" "$(bodies SRC A)"
reset
{ letter lost GONE A; letter a1 ONE A; } | qmput SRC A --json
says 3 2085 reroute --all --to-original
same "an unknown place holds up only its own" "lost|a1" "$(bodies SRC A)|$(bodies ONE A)"
qmredirect create GONE TWO -m A 2>/dev/null
exits 0 reroute --all --to-original
same "a redirect" "lost" "$(bodies TWO A)"

# --to-sender
reset
qmput SRC A --body near --reply-to ONE
qmput SRC A --body far --reply-to FAR@B
qmput SRC A --body mute
says 3 "no reply-to queue" reroute --all --to-sender
same "senders" "near|far|mute" "$(bodies ONE A)|$(bodies FAR B)|$(bodies SRC A)"

# --merge
reset && letters
says 65 --merge reroute --all --to REST
exits 0 reroute --dest ONE --to REST
exits 0 reroute --all --to REST --merge
same "merged" "a1 a2 b1 t1 plain" "$(bodies REST A)"

# --strip, on a message with both headers
both() {
  reset
  letter x ONE A | jq -c '.transmission = {dest_queue: "TWO", dest_qmgr: "A"}' | qmput SRC A --json
}
headers() { field "$1" A '.transmission.dest_queue, .dead_letter.dest_queue'; }
while read -r mode original expected; do
  both
  exits 0 reroute --all --to REST --strip "$mode"
  same "--strip $mode" "$expected" "$(headers REST)"
  exits 0 qmreroute undo "$(job A .job)" -m A
  same "undo after --strip $mode" "TWO ONE" "$(headers SRC)"
  exits 0 reroute --all --to-original --strip "$mode"
  same "--to-original --strip $mode" "$expected" "$(headers "$original")"
done <<'CASES'
all ONE null null
xqh TWO null ONE
dlh ONE TWO null
none TWO TWO ONE
CASES

# --scope
reset && put SRC A s1
says 69 2085 reroute --all --to FAR --scope local
says 69 2085 reroute --all --to FAR --scope cluster
says 65 "TWIN@B, TWIN@C" reroute --all --to TWIN
exits 0 reroute --all --to FAR
same "found on another manager" s1 "$(bodies FAR B)"

# What would fail
reset && put SRC A 1 2 too-long 3 4
mqsc B <<<$'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)\nDEFINE QLOCAL(SMALL) MAXDEPTH(3) MAXMSGL(4)'
says 0 "2030" qmreroute plan SRC -m A --all --to SMALL@B
has "the plan" 2053 "$output"
exits 3 reroute --all --to SMALL@B
same "only what fits is sent" "1 2 3|too-long 4|0" "$(bodies SMALL B)|$(bodies SRC A)|$(depth SYSTEM.DEAD.LETTER.QUEUE B)"
exits 75 reroute --contains 4 --to SMALL@B
says 69 "Did you mean FAR" reroute --all --to far@B
mqsc A <<<'STOP CHANNEL(A.C)'
says 69 2085 reroute --all --to TYPO@C
says 0 "Would wait" qmreroute plan SRC -m A --all --to TWIN@C
says 65 "leads back" reroute --all --to SRC
says 65 "no header" reroute --all --to B
exits 64 reroute --to ONE
exits 64 reroute --all
exits 0 reroute --contains nothing --to ONE
exits 69 reroute --contains nothing --to TYPO
exits 1 reroute --id 0123 --to ONE
exits 0 reroute --id - --to ONE </dev/null
same "none of those moved anything" "too-long 4" "$(bodies SRC A)"

# --copy and --rate
exits 0 reroute --all --to ONE --copy
same "copies" "too-long 4|too-long 4" "$(bodies SRC A)|$(bodies ONE A)"
says 64 "Add --yes" qmreroute undo "$(job A .job)" -m A
same "copies are not destroyed unasked" "too-long 4" "$(bodies ONE A)"
exits 0 qmreroute undo "$(job A .job)" -m A --yes
same "undoing a copy" "too-long 4|" "$(bodies SRC A)|$(bodies ONE A)"
started=$(date +%s%3N)
exits 0 reroute --all --to ONE --rate 4/s
(($(date +%s%3N) - started >= 250)) || fail "--rate did not slow the job"
same "at a rate" "too-long 4" "$(bodies ONE A)"

# Templates
reset && put SRC A red1 blue1 red2 blue2
exits 0 qmreroute template save reds -m A --contains red --to ONE --copy
same "the list" "--contains red --to ONE --copy" "$(qmreroute template list -m A --json | jq -r .options)"
exits 0 reroute --template reds
exits 0 reroute --template reds --contains blue --to TWO --no-copy
same "templates" "red1 red2|blue1 blue2|red1 red2" "$(bodies ONE A)|$(bodies TWO A)|$(bodies SRC A)"
says 0 "with its date" qmreroute template save nightly -m A --older-than 00:01
exits 0 qmreroute template delete nightly -m A
exits 64 qmreroute template save bad -m A --match '('
says 69 "Did you mean reds" reroute --template red
exits 0 qmreroute template delete reds -m A
exits 69 qmreroute template delete reds -m A

# The plan's command does what the plan says.
put SRC A "it's -n \$HOME"
eval "$(qmreroute plan SRC -m A --contains "it's -n \$" --newer-than 90m --to REST --json | jq -r .command)" 2>/dev/null
same "the plan's command" "it's -n \$HOME" "$(bodies REST A)"

# Two names for a queue that is short of room: the earliest messages go, in order.
mqsc A <<<$'DEFINE QLOCAL(LETTERS)\nDEFINE QLOCAL(TIGHT) MAXDEPTH(3)\nDEFINE QALIAS(AKA) TARGET(TIGHT)'
letter 1 TIGHT A 2 AKA A 3 TIGHT A 4 AKA A 5 TIGHT A | qmput LETTERS A --json
exits 3 qmreroute run LETTERS -m A --all --to-original --yes
same "shared room" "1 2 3|4 5" "$(bodies TIGHT A)|$(bodies LETTERS A)"

# A task's dead letter that is sent back to its source topic is no echo.
managers P Q
connect P Q && connect Q P
mqsc P <<<"DEFINE TOPIC(ORDERS) TOPICSTR('orders')"
mqsc Q <<'MQSC'
DEFINE TOPIC(COPY) TOPICSTR('copy')
DEFINE QLOCAL(DEAD)
ALTER QMGR DEADQ(DEAD)
ALTER CHANNEL(P.Q) CHLTYPE(RCVR) MRRTY(0)
MQSC
exits 0 qmtask create out -m P --source-topic orders --target-unit Q --target-topic copy --start min
mqsc Q <<<'ALTER TOPIC(COPY) PUB(DISABLED)'
qmput --topic orders P --body again 2>/dev/null || true
same "the task's dead letter" again "$(bodies DEAD Q)"
mqsc P <<<$'DEFINE QLOCAL(BACK)\nDEFINE SUB(BACK) TOPICSTR(\'orders/#\') DEST(BACK)'
exits 0 qmreroute run DEAD -m Q --all --to topic://orders/redo@P --yes
same "published again" again "$(bodies BACK P)"
