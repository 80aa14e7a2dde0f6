#!/usr/bin/env bash
# A store, a packet and a backup of each format open in this build, and hold what they held.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"

# check FOLDER QUEUE...: the queues are those of its messages.json.
check() {
  local fixtures=$project/tests/fixtures/$1
  export QM_HOME=$scratch/$1/west
  mkdir -p "$QM_HOME/qmgrs/WEST" "$QM_HOME/spool/WEST"
  cp "$fixtures"/store.*.gz "$QM_HOME/qmgrs/WEST"
  gunzip "$QM_HOME"/qmgrs/WEST/*.gz
  export QM_NAME=WEST

  exits 0 qmadmin verify
  same "the stored messages" 3 "$(depth IN WEST)"
  says 0 "MAXDEPTH(77)" runmqsc <<<'DISPLAY QLOCAL(IN)'
  says 0 "AUTHLIST(PUT)" runmqsc <<<'DISPLAY AUTHREC PROFILE(IN)'
  says 0 "EAST" qmadmin audit
  same "a large body" "$(head -c 600000 /dev/zero | cksum)" "$(qmget LARGE --raw | cksum)"

  cp "$fixtures/shipment.qmp" "$QM_HOME/spool/WEST"
  {
    for queue in "${@:2}"; do qmbrowse "$queue" --json; done
    qmbrowse --topic news --json
  } >messages.json
  # A later build may show more members.
  # shellcheck disable=SC2016
  as_before='[$old, $new] | transpose | map(. as [$was, $is] | $was | with_entries(.value = $is[.key]))'
  same "the messages" "$(jq -cs . "$fixtures/messages.json")" \
    "$(jq -cn --slurpfile old "$fixtures/messages.json" --slurpfile new messages.json "$as_before")"
  put IN WEST six
  qmput --topic news --body later
  same "the store is in use" "headline later" "$(bodies COPIES WEST)"
  exits 0 qmadmin verify

  gunzip <"$fixtures/backup.gz" >backup
  exits 0 qmadmin verify backup
  export QM_HOME=$scratch/$1/east
  exits 0 qmadmin restore backup -m EAST
  same "the messages in flight" "four five" "$(bodies WEST EAST)"
  exits 0 qmadmin verify -m EAST
}

check format-1 IN DLQ COPIES
check format-2 IN DLQ COPIES SPECIAL FIRST SECOND
