#!/usr/bin/env bash
# Jobs that wait for a manager on another host.
source "$(dirname "$0")/reroute.lib.sh"
source "$(dirname "$0")/hosts.lib.sh"
QM_HOME=$scratch/a
managers A
on b managers B
introduce
spare_route A
on b target B
mqsc A <<<'DEFINE QLOCAL(NEAR)'
before=$(borrowed A)

put SRC A z1 z2
says 0 "B is on another host" qmreroute plan SRC -m A --all --to DST@B "${via[@]}"
says 0 "is waiting" reroute --all --to DST@B "${via[@]}"
same "before the answer" waiting "$(job A .state)"
says 75 "not confirmed" qmreroute resume "$(job A .job)" -m A --confirm 10ms
exchange
same "a later command has finished it" "$before" "$(borrowed A)"
same "across hosts" "done|z1 z2" "$(job A .state)|$(on b drain DST B)"

mqsc A <<<'ALTER QLOCAL(XQ) MAXDEPTH(2)'
seq 5 | qmput SRC A
exits 3 reroute --all --to DST@B "${via[@]}"
put SRC A late
exchange && exchange && exchange
same "chunks across hosts" "$before|done|1 2 3 4 5|late" "$(borrowed A)|$(job A .state)|$(on b drain DST B)|$(drain SRC A)"

seq 3 | qmput SRC A
exits 3 reroute --all --to TYPO@B "${via[@]}"
exchange
same "refused across hosts" "$before|0 3 2085|1 2 3" "$(borrowed A)|$(job A '"\(.moved) \(.left) \(.failures[0].reason)"')|$(bodies SRC A)"

exits 3 reroute --all --to TYPO@B "${via[@]}"
mqsc A <<<'DELETE QLOCAL(SRC) PURGE'
exchange
has "with nowhere to return them" "SRC, which has been deleted" "$(job A .waiting_for)"
mqsc A <<<'DEFINE QLOCAL(SRC)'
same "once there is" "done|1 2" "$(job A .state)|$(bodies SRC A)"
put SRC A 3

on b mqsc B <<<'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)'
exits 3 reroute --all --to TYPO@B "${via[@]}"
exchange
same "a dead letter there ends the job" "$before|3" "$(borrowed A)|$(drain SRC A)"
says 3 "B dead-lettered" qmreroute resume "$(job A .job)" -m A
put SRC A 1 2 3

# Undoing a waiting job recalls its messages.
exits 3 reroute --all --to DST@B "${via[@]}"
rm "$QM_HOME"/spool/B/*
says 3 "recall" qmreroute undo "$(job A .job)" -m A
exchange
same "recalled across hosts" "$before|undone|1 2 3|0" "$(borrowed A)|$(job A .state)|$(drain SRC A)|$(on b depth DST B)"

# What cannot be recalled is left and counted.
mqsc A <<<$'ALTER QLOCAL(XQ) MAXDEPTH(9)\nALTER QREMOTE(RQ) RNAME(DST) RQMNAME(B) XMITQ(XQ)'
mqsc A <<<$'ALTER CHANNEL(SPARE) CHLTYPE(SDR) CONNAME(B)\nSTART CHANNEL(SPARE)'
put RQ A sent1 sent2
qmput RQ A --body unsent --no-forward
says 3 "moved 0 of 1 message" qmreroute run XQ -m A -n 1 --to NEAR --yes
says 3 "2 messages not moved from XQ: they are in flight" qmreroute run XQ -m A --all --to NEAR --yes
exchange && exchange
same "each once" "unsent|sent1 sent2" "$(drain NEAR A)|$(on b drain DST B)"
