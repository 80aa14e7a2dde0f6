#!/usr/bin/env bash
# Jobs: undo, interruption and leases.
source "$(dirname "$0")/reroute.lib.sh"
managers A B
spare_route A
target B
connect B A
mqsc A <<<'DEFINE QLOCAL(NEAR) MAXDEPTH(100000)'
before=$(borrowed A)
holds_some() { (($(depth "$1" "$2") > 0)); }

# Undo
put SRC A m1 m2 m3 stays
put NEAR A native
exits 0 reroute --contains m --to NEAR
same "the job" "1 done 3 SRC NEAR@A" "$(job A '"\(.job) \(.state) \(.moved) \(.source) \(.destination)"')"
qmget NEAR A --contains m2 >/dev/null
says 3 "1 message since got" qmreroute undo 1 -m A
same "undone" "undone|m1 m3 stays|native" "$(job A .state)|$(bodies SRC A)|$(bodies NEAR A)"
says 3 "brought 0 messages" qmreroute undo 1 -m A
exits 69 qmreroute undo 99 -m A
drain SRC A >/dev/null && drain NEAR A >/dev/null

# Undo across several commits, of messages that each have their own descriptor
seq 20000 | sed 's/.*/{"body":"&","properties":{"n":"&"}}/' | qmput SRC A --json
exits 0 reroute --all --to NEAR
exits 0 qmreroute undo 2 -m A
same "order after undo" "$(seq 20000 | cksum)" "$(qmget SRC A --all | cksum)"

# For messages on another manager, undo prints a command that works.
for count in 2 30; do
  seq $count | qmput SRC A
  put DST B native
  exits 0 reroute --all --to DST@B "${via[@]}"
  line=$(qmreroute undo "$(job A .job)" -m A 2>/dev/null) && fail "undo claimed to have them all"
  eval "$line" 2>/dev/null
  same "brought back" "$(seq $count | paste -sd' ')|native" "$(drain SRC A)|$(drain DST B)"
done

# A signal leaves the job interrupted, with its lease.
seq 5 | qmput SRC A
qmreroute run SRC -m A --yes --all --to DST@B "${via[@]}" --rate 1/h 2>"$scratch/said" &
eventually holds_some DST B
number=$(job A .job)
same "while it runs" running "$(job A .state)"
says 75 "is running" qmreroute resume "$number" -m A
kill -TERM $! && { wait $! || true; }
has "what it said" "qmreroute resume $number -m A" "$(<"$scratch/said")"
same "after the signal" interrupted "$(job A .state)"
says 75 "job $number" qmput RQ A --body x
says 75 "job $number" qmput XQ A --body x
says 75 "job $number" reroute --all --to DST@B "${via[@]}"
for change in 'ALTER QREMOTE(RQ) RNAME(X)' 'DELETE QREMOTE(RQ)' 'STOP CHANNEL(SPARE)' 'CLEAR QLOCAL(XQ)' \
  'ALTER CHANNEL(SPARE) CHLTYPE(SDR) CONNAME(X)'; do
  says 10 "job $number" runmqsc A <<<"$change"
done
exits 3 qmreroute undo "$number" -m A
same "given up" "$before|1|2 3 4 5" "$(borrowed A)|$(drain DST B)|$(drain SRC A)"

# On a live queue, each message is either got or rerouted, once.
mqsc A <<<'ALTER QLOCAL(XQ) MAXDEPTH(50)'
seq 2000 | qmput SRC A
for _ in {1..20}; do qmget SRC A -n 20 || true; done >"$scratch/got" 2>/dev/null &
for n in {2001..2020}; do qmput SRC A --body "$n"; done &
exits 0 reroute --all --to DST@B "${via[@]}"
wait
qmbrowse DST B --bodies | sort -nc || fail "the rerouted messages are out of order"
same "a live queue" "$(seq 2020 | cksum)" \
  "$({ cat "$scratch/got"; qmget DST B --all; qmget SRC A --all; } | sort -n | cksum)"
