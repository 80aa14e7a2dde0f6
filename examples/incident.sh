#!/usr/bin/env bash
# Stages the incident of docs/incident.md, to practise on. QM_HOME must name a folder with no managers.
set -euo pipefail
: "${QM_HOME:?Set QM_HOME to an empty folder}"

mqsc() { runmqsc "$1" >/dev/null 2>&1; }
# link FROM TO CONNAME
link() {
  mqsc "$1" <<MQSC
DEFINE QLOCAL($2) USAGE(XMITQ) MAXDEPTH(100000)
DEFINE CHANNEL($1.$2) CHLTYPE(SDR) CONNAME('$3') XMITQ($2)
START CHANNEL($1.$2)
MQSC
}
# send COUNT KIND QUEUE QMGR
send() { seq -f "{\"$2\": %g}" "$1" | qmput "$3" "$4" 2>/dev/null; }

for manager in HUB EAST WEST; do
  crtmqm -z -u DLQ "$manager"
  mqsc "$manager" <<<'DEFINE QLOCAL(DLQ) MAXDEPTH(999999999)'
done
for pair in HUB.EAST HUB.WEST EAST.HUB; do
  mqsc "${pair#*.}" <<<"DEFINE CHANNEL($pair) CHLTYPE(RCVR) MRRTY(0)"
  link "${pair%.*}" "${pair#*.}" "${pair#*.}"
done
link HUB DEPOT depot.example
mqsc EAST <<<'DEFINE QLOCAL(ORDERS.V2) MAXDEPTH(100000)'
mqsc WEST <<<$'DEFINE QLOCAL(INVOICES) MAXDEPTH(500)\nDEFINE QLOCAL(SHIPPING)'
mqsc HUB <<'MQSC'
DEFINE QLOCAL(LEDGER) PUT(DISABLED)
DEFINE QLOCAL(PAYMENTS) BOTHRESH(1) BOQNAME(PAYMENTS.BACKOUT)
DEFINE QLOCAL(PAYMENTS.BACKOUT)
MQSC

send 3000 order ORDERS.V1@EAST HUB
send 2000 invoice INVOICES@WEST HUB
send 499 entry LEDGER@HUB EAST
send 200 parcel SHIPPING@DEPOT HUB
qmput PAYMENTS HUB --body '{"pay": 10, "currency": "EURO"}'
qmget PAYMENTS HUB --exec 'echo unknown currency EURO >&2; false' 2>/dev/null || [ $? = 3 ]
