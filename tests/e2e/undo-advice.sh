#!/usr/bin/env bash
# What an undo or a restore says of messages that have left is true, and the commands that it prints work.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers M HUB FAR
for way in "M HUB" "HUB M" "HUB FAR" "FAR HUB"; do connect "${way% *}" "${way#* }"; done
mqsc M <<<$'DEFINE QLOCAL(S)\nDEFINE QLOCAL(SUBSCRIBER)\nDEFINE SUB(T) TOPICSTR(\'t\') DEST(SUBSCRIBER)'
mqsc HUB <<<$'DEFINE QLOCAL(Q)\nDEFINE QREMOTE(ONWARD) RNAME(Q) RQMNAME(FAR)'
mqsc FAR <<<$'DEFINE QLOCAL(Q)\nDEFINE QREMOTE(M) RQMNAME(M) XMITQ(HUB)'
# follow_advice JOB QMGR
follow_advice() {
  exits 3 sh -c "qmdlq undo $1 -m $2 >advice"
  bash advice 2>/dev/null || (($? == 1))
}

qmput S M --json <<<'{"body":"far","dead_letter":{"reason":2085,"dest_queue":"TYPO"}}'
exits 0 qmdlq retry -m M --queue S --all --to ONWARD@HUB
follow_advice 1 M
has "a retry" "without their dead-letter headers" "$output"
same "from beyond a remote queue" far "$(qmget S M)"

put S M news
exits 0 qmreroute run S M --all --to topic://t --yes
says 3 "1 message published" qmreroute undo 2 -m M
lacks "a publication" "since got" "$output"

seq 20 | qmput S M
qmreroute run S M --all --to Q@HUB --rate 1/s --yes 2>/dev/null &
has_arrived() { [ "$(depth Q HUB)" -gt 0 ]; }
eventually has_arrived
kill -INT $!
wait $! || true
exits 0 qmadmin backup unfinished.backup -m M
says 0 "job 3 had not ended, and may have sent more to Q@HUB" qmadmin restore unfinished.backup --force

managers F1 F2 G
cluster C F1 F2 G
mqsc G <<<'DEFINE QLOCAL(S)'
for member in F1 F2; do mqsc $member <<<'DEFINE QLOCAL(SHARED) CLUSTER(C) DEFBIND(NOTFIXED)'; done
put S G 1 2 3 4
exits 0 qmreroute run S G --all --to SHARED --yes
same "shared out" "2 2" "$(depth SHARED F1) $(depth SHARED F2)"
follow_advice 1 G
same "from each member of a cluster" 4 "$(depth S G)"
