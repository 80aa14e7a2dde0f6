#!/usr/bin/env bash
# The EXAMPLES of the manual pages work. A page's run in order under `bash -e`, in a QM_HOME and a folder of its own.
# qmrelay's are left out, as they contact a NATS server, and cat stands in for Graphviz. transcripts.sh runs the guides.
source "$(dirname "$0")/lib.sh"
needs jq timeout
export TMPDIR=$scratch

# The examples of the manual page on standard input.
examples() {
  sed -n '/^\.SH EXAMPLES/,/^\.SH /{/^\.EX/,/^\.EE/{/^\.E[XE]/!p}}' |
    sed "s/\\\\(aq/'/g"'; s/\\(dq/"/g; s/\\(ha/^/g; s/\\(ti/~/g; s/\\(ga/`/g; s/\\-/-/g; s/\\&//g; s/\\e/\\/g'
}

# stays COMMAND...: for an example that runs until it is stopped, which must not have failed by then.
stays() { timeout --kill-after 30 0.3 "$@" || [ $? = 124 ]; }
dot() { cat; }
export -f stays dot

# Adapts the examples on standard input to a test.
adapted() {
  sed -E "$(
    cat <<SED
/--follow|--watch| &$/{s/ &$//; s/^/stays /}
# bash -e ignores a failure on the left of &&.
s/ && /; /
# Stand-ins for the reader's own group and job.
s/--group users/--group $(id -gn)/
s/^qmreroute undo 7/qmreroute undo 1/
s/^qmdlq undo 7/qmdlq undo 1/
# For these, 1 is an answer: a difference, a warning, or no such message.
s/^(diff <|runmqsc --diff|qmstat --trouble|qmtrace --(property|contains)|qmdlq check .*--crit).*/& || [ \$? = 1 ]/
SED
  )"
}

# dead_letters REASON QUEUE BODY...
dead_letters() {
  jq -nc --argjson reason "$1" --arg queue "$2" \
    '{body: $ARGS.positional[], dead_letter: {reason: $reason, dest_queue: $queue, dest_qmgr: "QM1"}}' --args "${@:3}" |
    qmput DLQ QM1 --json
}

# The managers, messages and files that most examples take for granted.
prepare_common() {
  managers QM1 QM2
  connect QM1 QM2
  mqsc QM2 <<<"DEFINE QLOCAL(ORDERS)"
  {
    printf 'DEFINE QLOCAL(%s)\n' ORDERS ORDERS.V2 DLQ DLQ.PARKED OLD REPLIES FILES TEST.A
    echo "ALTER QMGR DEADQ(DLQ)"
  } | mqsc QM1
  put ORDERS QM1 "urgent order" "order 2"
  dead_letters 2053 ORDERS '{"currency": "EURO"}'
  printf '#!/bin/sh\ncat\n' >ship-order
  chmod +x ship-order
  echo "<order/>" >order.xml
  echo "DEFINE QLOCAL(NEW)" >setup.mqsc
  printf 'WAIT(NO)\nACTION(RETRY)\n' >dead-letters.rules
}

# spare_route TO: an idle remote queue, channel and transmission queue on QM1, for a reroute to borrow.
spare_route() {
  managers "$1"
  mqsc "$1" <<<$'DEFINE QLOCAL(ORDERS)\nDEFINE QLOCAL(Q)\nDEFINE CHANNEL(SPARE) CHLTYPE(RCVR)'
  mqsc QM1 <<MQSC
DEFINE QLOCAL(XQ) USAGE(XMITQ)
DEFINE QREMOTE(RQ)
DEFINE CHANNEL(SPARE) CHLTYPE(SDR) CONNAME('$1') XMITQ(XQ)
MQSC
}

# prepare PAGE: what that page takes for granted.
prepare() {
  case $1 in
    crtmqm.1 | qmkit.7) return ;;
    dmpmqcfg.1) managers QM1 QM2 ;;
    qmtask.1) managers EAST WEST ;;
    qmtrace.1) managers GATEWAY ;;
    *) cp -a "$scratch/common/." . ;;
  esac
  case $1 in
    dmpmqcfg.1) mqsc QM1 <<<"DEFINE QLOCAL(APP.IN)" ;;
    runmqsc.1) mqsc QM1 <<<"DELETE QLOCAL(ORDERS) PURGE" ;;
    qmtrace.1)
      export QM_NAME=GATEWAY
      mqsc GATEWAY <<<"DEFINE QLOCAL(ORDERS)"
      ;;
    dmpmqmsg.1) exits 0 dmpmqmsg -m QM1 -i DLQ -f dlq.dump ;;
    qmreroute.1)
      dead_letters 2085 ORDERS lost
      spare_route QM3
      mqsc QM1 <<<"DEFINE QLOCAL(MYQ)"
      put MYQ QM1 one
      ;;
    qmput.1)
      connect QM2 QM1
      mqsc QM2 <<<"DEFINE QLOCAL(PRICES)"
      qmget PRICES QM2 --wait 100s --exec cat --reply &
      ;;
    amqsreq.1) mqsc QM1 <<<"DEFINE QLOCAL(ECHO)" ;;
    runmqtrm.1) mqsc QM1 <<<"DEFINE QLOCAL(ORDERS.INITQ)" ;;
    qmget.1) qmput REPLIES QM1 --correl-id 0a1b --body reply ;;
    qmtask.1)
      connect EAST WEST
      for qm in EAST WEST; do mqsc $qm <<<"DEFINE TOPIC(ORDERS) TOPICSTR('orders')"; done
      ;;
  esac
}

# try PAGE EXAMPLES: leaves what they printed in $scratch/PAGE/printed.
try() {
  [ -n "$2" ] || fail "$1 has no examples"
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  QM_HOME=$PWD/home
  prepare "$1"
  timeout 100 bash -exo pipefail -c "$(adapted <<<"$2")" >printed 2>log || fail "$1 ends with status $?:"$'\n'"$(tail -n 8 log)"
  touch passed
}

# start PAGE EXAMPLES: tries them beside a few other pages, since most of the time goes in waiting for the disk.
pages=()
start() {
  pages+=("$1")
  (($(jobs -pr | wc -l) < 8)) || wait -n || true
  try "$@" </dev/null &
}

mkdir "$scratch/common"
cd "$scratch/common"
QM_HOME=$PWD/home
prepare_common

for source in "$project"/tools/*.cpp; do
  command=$(basename "$source" .cpp)
  [ "$command" = qmrelay ] || start "$command.1" "$("$command" --manual | examples)"
done
for file in "$project"/man/*.[57]; do start "$(basename "$file")" "$(examples <"$file")"; done
wait
same "pages whose examples fail" "" "$(for page in "${pages[@]}"; do [ -e "$scratch/$page/passed" ] || echo "$page"; done)"
