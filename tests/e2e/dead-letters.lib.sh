# shellcheck shell=bash
# Sourced by the tests of dead letters. It gives them the default manager QM, with the dead-letter queue DLQ.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
needs jq
managers QM
export QM_NAME=QM
mqsc QM <<<$'DEFINE QLOCAL(DLQ) MAXDEPTH(999999)\nALTER QMGR DEADQ(DLQ)'

# dead REASON QUEUE BODY...: dead letters that were bound for QUEUE. $members is more JSON for each.
dead() {
  local body
  for body in "${@:3}"; do
    printf '{"body":"%s",%s"dead_letter":{"reason":%s,"dest_queue":"%s","dest_qmgr":"QM"}}\n' \
      "$body" "${members:+$members,}" "$1" "$2"
  done | qmput DLQ --json
}
# listed STATE FILTER: what the jq filter makes of each failed message in that state.
listed() { qmdlq list --state "$1" --json | jq -r "$2" | paste -sd' '; }
empty() { local queue; for queue; do qmget "$queue" --all >/dev/null; done; }
has_depth() { [ "$(depth "$1" QM)" = "$2" ]; }
