# shellcheck shell=bash
# What the tests of qmreroute share.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
needs jq

# shellcheck disable=SC2034  # For the tests.
via=(--remote-queue RQ --channel SPARE --xmitq XQ)

# spare_route MANAGER: a queue SRC, and three objects to borrow that lead nowhere.
spare_route() {
  mqsc "$1" <<'MQSC'
DEFINE QLOCAL(SRC) MAXDEPTH(100000)
DEFINE QLOCAL(XQ) USAGE(XMITQ)
DEFINE QREMOTE(RQ) RNAME(UNUSED) RQMNAME(NOWHERE)
DEFINE CHANNEL(SPARE) CHLTYPE(SDR) CONNAME('nowhere(1414)') XMITQ(XQ)
MQSC
}
# target MANAGER: a queue DST, and the receiver for the spare channel.
target() { mqsc "$1" <<<$'DEFINE QLOCAL(DST) MAXDEPTH(100000)\nDEFINE CHANNEL(SPARE) CHLTYPE(RCVR)'; }

# borrowed MANAGER: the attributes that a job may change, and the channel's status.
borrowed() {
  { runmqsc "$1" || true; } <<<$'DISPLAY QREMOTE(RQ)\nDISPLAY CHANNEL(SPARE)\nDISPLAY CHSTATUS(SPARE)' |
    grep -oE '\b(RNAME|RQMNAME|XMITQ|CONNAME|STATUS)\([^ ]*\)' | paste -sd' '
}
# job MANAGER FILTER: jq's answer about the latest job.
job() { qmreroute jobs -m "$1" --json | tail -1 | jq -r "$2"; }
# letter BODY QUEUE QMGR: the JSON of a dead letter that was bound there.
letter() { printf '{"body":"%s","dead_letter":{"reason":2053,"dest_queue":"%s","dest_qmgr":"%s"}}\n' "$@"; }
reroute() { qmreroute run SRC -m A --yes "$@"; }
drain() { qmget "$1" "$2" --all | paste -sd' '; }
