#!/usr/bin/env bash
# Two published scripts, unchanged: a message goes from FR1 through FR2 and back.
# labels: corpus
. "$(dirname "$0")/lib.sh"
scripts=${QMKIT_CORPUS:-$project/../shared/corpus}/mqsc/ibm-messaging__mq-metric-samples__crtClus
[ -f "$scripts-FR1-loop.mqsc" ] || skip "needs the corpus"
crtmqm -p 4714 FR1 >/dev/null 2>&1
crtmqm -p 4715 FR2 >/dev/null 2>&1
for name in FR1 FR2; do mqsc $name <"$scripts-$name-loop.mqsc"; done
echo "round trip" | amqsput LOOP.ALIAS FR1 >/dev/null
same "the message" "round trip" "$(qmget LOOP.OUTPUT FR1)"
same "the way" "1 1" "$(for name in FR1 FR2; do qmchannel status -m $name --json | jq 'select(.type == "RCVR").messages'; done | paste -sd' ')"
