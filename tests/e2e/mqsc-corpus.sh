#!/usr/bin/env bash
# labels: mqsc corpus
# Published MQSC scripts, each on a new manager. They are other people's work and are kept outside the
# repository: in ../shared/corpus, or wherever QMKIT_CORPUS says.
source "$(dirname "$0")/lib.sh"
corpus=${QMKIT_CORPUS:-$project/../shared/corpus}/mqsc
[ -d "$corpus" ] || skip "no corpus in $corpus"

# The failures that IBM's rules call for, in order.
expected_failures() {
  case $1 in
    *monitoring-auth.mqsc) echo AMQ8147E ;;         # It alters DEV.AUTHINFO, which another script defines.
    *streamq.mqsc) echo AMQ8147E ;;                 # It alters COMMANDS, likewise.
    *brown-config.mqsc) echo AMQ8405I ;;            # A comment that starts with #.
    *mq_prometheus.mqsc) echo AMQ8147E AMQ8147E ;;  # It stops and deletes its service before defining it.
    *UniCluster.mqsc) echo AMQ8424E ;;              # +QMNAME+ in a name is for automatic configuration.
  esac
}

for file in "$corpus"/*.mqsc; do
  export QM_HOME=$scratch/${file##*/}
  # IBM's container images, for which several were written, create their manager with a listener.
  exits 0 crtmqm -p 1414 QM
  failures=$(expected_failures "$file")
  status=0
  runmqsc --json QM -f "$file" >"$scratch/results" 2>"$scratch/errors" || status=$?
  same "failures in $file" "$failures" "$(jq -r 'select(.status != "ok").id' "$scratch/results" | paste -sd' ')"
  same "exit status of $file" "$([ -z "$failures" ] && echo 0 || echo 10)" "$status"
  same "commands in $file" "$(grep -cvE '^\s*(\*|$)|\+\s*$' "$file")" "$(jq -s 'last.number' "$scratch/results")"

  dmpmqcfg -m QM >"$scratch/dump"
  export QM_HOME=$QM_HOME.copy
  managers QM
  mqsc QM <"$scratch/dump" 2>/dev/null
  dmpmqcfg -m QM | diff "$scratch/dump" - || fail "the dump of $file does not replay"
done

export QM_HOME=$scratch/loop
exits 0 crtmqm -p 4714 FR1
exits 0 crtmqm -p 4715 FR2
for name in FR1 FR2; do mqsc $name <"$corpus/ibm-messaging__mq-metric-samples__crtClus-$name-loop.mqsc"; done
put LOOP.ALIAS FR1 "round trip"
same "the published loop" "round trip" "$(bodies LOOP.OUTPUT FR1)"
for name in FR1 FR2; do mqsc $name <"$corpus/ibm-messaging__mq-metric-samples__crtClus-$name-cluster.mqsc"; done
mqsc FR2 <<<'DEFINE QLOCAL(SHARED) CLUSTER(CLUSTEST)'
put SHARED FR1 "across the cluster"
same "the published cluster" "across the cluster" "$(bodies SHARED FR2)"
