#!/usr/bin/env bash
# Borrowed objects: proposals, other people's traffic, chunks, refusals, and stuck transmission queues.
source "$(dirname "$0")/reroute.lib.sh"
managers A B C
spare_route A
target B
target C
before=$(borrowed A)

# One set of objects is proposed, but never used unasked.
put SRC A m1 m2
says 0 "--remote-queue RQ --channel SPARE --xmitq XQ" qmreroute plan SRC -m A --all --to DST@B
has "a change" "QREMOTE(RQ) RNAME(UNUSED) -> RNAME(DST)" "$output"
has "a change" "CHANNEL(SPARE) CONNAME(nowhere(1414)) -> CONNAME(B)" "$output"
says 69 "--remote-queue RQ" reroute --all --to DST@B
mqsc A <<<'DEFINE QREMOTE(RQ2) RNAME(X) RQMNAME(Y) XMITQ(XQ)'
says 69 2087 qmreroute plan SRC -m A --all --to DST@B
says 69 "Did you mean B" reroute --all --to DST@b "${via[@]}"
says 65 "not a remote queue" reroute --all --to DST@B --remote-queue SRC --channel SPARE --xmitq XQ
same "after plans and refusals" "$before" "$(borrowed A)"

# Traffic for somewhere else
qmput RQ2 A --body other 2>/dev/null
says 75 "holds 1 message for somewhere else" reroute --all --to DST@B "${via[@]}"
mqsc A <<<'DEFINE QLOCAL(XQ2) USAGE(XMITQ)'
says 75 "holds 1 message for somewhere else" reroute --all --to DST@B --remote-queue RQ --channel SPARE --xmitq XQ2
same "the other traffic" other "$(drain XQ A)"

# More than the transmission queue holds
mqsc A <<<'ALTER QLOCAL(XQ) MAXDEPTH(7)'
seq 3 50 | sed 's/^/m/' | qmput SRC A
exits 0 reroute --all --to DST@B "${via[@]}"
same "chunks" "$(seq 50 | sed 's/^/m/' | paste -sd' ')" "$(drain DST B)"
same "after chunks" "$before" "$(borrowed A)"

# Each destination in turn
{ letter b1 DST B; letter c1 DST C; letter b2 DST B; } | qmput SRC A --json
says 65 --keep-definitions reroute --all --to-original "${via[@]}" --keep-definitions
exits 0 reroute --all --to-original "${via[@]}"
same "two managers" "b1 b2|c1" "$(drain DST B)|$(drain DST C)"

# What the target refuses comes back, ahead of what was never sent. A rate gets it past the plan.
mqsc B <<<'DEFINE QLOCAL(SMALL) MAXDEPTH(2)'
for retries in 0 1000; do
  mqsc B <<<"ALTER CHANNEL(SPARE) CHLTYPE(RCVR) MRRTY($retries)"
  for n in {1..12}; do letter "$n" OLD A; done | qmput SRC A --json
  says 3 "10 messages for SMALL@B not moved" reroute --all --to SMALL@B "${via[@]}" --rate 100000/s
  has "the cause" 2053 "$output"
  same "their headers" "OLD" "$(qmbrowse SRC A --json | jq -r .dead_letter.dest_queue | sort -u)"
  same "refused, MRRTY($retries)" "1 2|3 4 5 6 7 8 9 10 11 12|0" "$(drain SMALL B)|$(drain SRC A)|$(depth XQ A)"
  same "after a refusal" "$before" "$(borrowed A)"
done

# Messages stuck on the very transmission queue that is borrowed, which is full.
mqsc A <<<'START CHANNEL(SPARE)'
seq 7 | qmput RQ2 A 2>/dev/null
says 75 "somewhere else" qmreroute run XQ -m A -n 3 --to DST@C "${via[@]}" --yes
exits 0 qmreroute run XQ -m A --all --to DST@C "${via[@]}" --yes
same "stuck messages" "1 2 3 4 5 6 7" "$(drain DST C)"
has "the channel runs again" "CONNAME(nowhere(1414))" "$(borrowed A)"
mqsc A <<<'STOP CHANNEL(SPARE) STATUS(INACTIVE)'

# Messages in flight are recalled.
mqsc B <<<$'DEFINE CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(1000)\nALTER QLOCAL(SMALL) PUT(DISABLED)'
mqsc A <<<$'DEFINE QLOCAL(B) USAGE(XMITQ)\nDEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME(B) XMITQ(B)\nSTART CHANNEL(A.B)'
put SMALL@B A f1 keep f2 2>/dev/null
same "in flight" 2 "$(qmreroute plan B -m A --contains f --to SRC --json | jq .in_flight)"
exits 0 qmreroute run B -m A --contains f --to SRC --yes
mqsc B <<<'ALTER QLOCAL(SMALL) PUT(ENABLED)'
same "recalled" "f1 f2|keep" "$(bodies SRC A)|$(drain SMALL B)"

# A working route is used as it is, in chunks too.
mqsc A <<<'ALTER QLOCAL(B) MAXDEPTH(1)'
same "changes" 0 "$(qmreroute plan SRC -m A --all --to DST@B "${via[@]}" --json | jq '.destinations[0].changes | length')"
exits 0 reroute --all --to DST@B --confirm 30s
same "a route in place" "f1 f2" "$(drain DST B)"

# --keep-definitions
put SRC A kept
exits 0 reroute --all --to DST@C "${via[@]}" --keep-definitions
put RQ A later
put SRC A again
exits 0 reroute --all --to DST@C
same "the kept route" "kept later again" "$(drain DST C)"

# A borrowed channel sends nothing but the job's own messages.
managers P Q
connect P Q
mqsc P <<<$'STOP CHANNEL(P.Q)\nDEFINE QLOCAL(SRC)\nDEFINE QREMOTE(RQ) RNAME(UNUSED) RQMNAME(NOWHERE)'
mqsc Q <<<$'DEFINE QLOCAL(DST)\nDEFINE QLOCAL(TIGHT) MAXDEPTH(2)'
put DST@Q P 1 2 3 4 2>/dev/null
put SRC P own
stopped=(-m P --all --remote-queue RQ --channel P.Q --xmitq Q --yes)
says 75 "2 messages that must stay" qmreroute run Q --to TIGHT@Q "${stopped[@]}"
says 75 "would also send 4 messages" qmreroute run SRC --to DST@Q "${stopped[@]}"
mqsc P <<<"DEFINE CHANNEL(SPARE) CHLTYPE(SDR) CONNAME('nowhere(1414)') XMITQ(IDLE)"
says 75 "would also send 4 messages" qmreroute run SRC -m P --all --to DST@Q --remote-queue RQ --channel SPARE --xmitq Q --yes
same "nothing was sent" "1 2 3 4|own||" "$(bodies Q P)|$(bodies SRC P)|$(bodies DST Q)|$(bodies TIGHT Q)"
