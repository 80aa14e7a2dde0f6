#!/usr/bin/env bash
# An alias of a cluster queue works locally, but a message addressed to its manager by name is dead-lettered.
source "$(dirname "$0")/lib.sh"
needs jq
managers TQM1 TQM2 TQM3 TQM4
cluster WLM TQM1 TQM2 TQM3
for host in TQM1 TQM2; do mqsc $host <<<'DEFINE QLOCAL(WLMQ1) CLUSTER(WLM) DEFBIND(NOTFIXED)'; done
mqsc TQM3 <<'MQSC'
DEFINE QALIAS(WLMAQ) TARGET(WLMQ1) DEFBIND(NOTFIXED)
DEFINE QLOCAL(TQM3DLQ)
ALTER QMGR DEADQ(TQM3DLQ)
MQSC
put WLMAQ TQM3 a b c d
same "local puts" "2 2" "$(depth WLMQ1 TQM1) $(depth WLMQ1 TQM2)"

connect TQM4 TQM3
mqsc TQM4 <<<'DEFINE QREMOTE(RMQ99) RNAME(WLMAQ) RQMNAME(TQM3)'
has "the trace foresees it" 2082 "$(qmtrace RMQ99 TQM4 2>&1 || true)"
put RMQ99 TQM4 stray
same "the dead letter" "2082 MQRC_UNKNOWN_ALIAS_BASE_Q WLMAQ TQM3 stray" \
  "$(field TQM3DLQ TQM3 '(.dead_letter | .reason, .reason_name, .dest_queue, .dest_qmgr), .body')"
