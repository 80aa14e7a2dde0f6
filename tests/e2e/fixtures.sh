#!/usr/bin/env bash
# A store, a packet and a backup of format 1 open in this build, and hold what they held.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs jq
fixtures=$project/tests/fixtures/format-1
cd "$scratch"
mkdir -p "$QM_HOME/qmgrs/WEST" "$QM_HOME/spool/WEST"
gunzip <"$fixtures/store.db.gz" >"$QM_HOME/qmgrs/WEST/store.db"
export QM_NAME=WEST

exits 0 qmadmin verify
same "the stored messages" 3 "$(depth IN WEST)"
says 0 "MAXDEPTH(77)" runmqsc <<<'DISPLAY QLOCAL(IN)'
says 0 "AUTHLIST(PUT)" runmqsc <<<'DISPLAY AUTHREC PROFILE(IN)'
says 0 "EAST" qmadmin audit
same "a large body" "$(head -c 600000 /dev/zero | cksum)" "$(qmget LARGE --raw | cksum)"

cp "$fixtures/shipment.qmp" "$QM_HOME/spool/WEST"
{
  for queue in IN DLQ COPIES; do qmbrowse $queue --json; done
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
export QM_HOME=$scratch/east
exits 0 qmadmin restore backup -m EAST
same "the messages in flight" "four five" "$(bodies WEST EAST)"
exits 0 qmadmin verify -m EAST
