#!/usr/bin/env bash
# The dry runs of qmdlq are refused where the real runs are.
source "$(dirname "$0")/lib.sh"
managers M
export QM_NAME=M
mqsc M <<<$'DEFINE QLOCAL(Q)\nDEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)'
printf '{"body":"%s","dead_letter":{"reason":2053,"dest_queue":"Q"}}\n' a b c | qmput DLQ --json
# both STATUS PART ARGUMENT...
both() {
  says "$1" "$2" qmdlq "${@:3}" --dry-run
  says "$1" "$2" qmdlq "${@:3}"
}

mqsc M <<<'ALTER QLOCAL(DLQ) GET(DISABLED)'
both 75 2016 retry --all
both 75 2016 archive --all
both 75 2016 discard --all --yes

mqsc M <<<'ALTER QLOCAL(DLQ) GET(ENABLED) MAXMSGL(3)'
both 3 2030 edit --all --filter 'sed s/^/longer/'

exits 0 qmdlq archive --all
mqsc M <<<'ALTER QLOCAL(DLQ) MAXDEPTH(1)'
both 3 "2 messages: queue DLQ on M is full" restore --all
same "what was restored" a "$(bodies DLQ M)"
