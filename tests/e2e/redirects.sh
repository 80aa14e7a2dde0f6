#!/usr/bin/env bash
# A consumer fails, its queue is retired, and a redirect sends the retries to its successor.
source "$(dirname "$0")/lib.sh"
managers QM
mqsc QM <<'MQSC'
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE QLOCAL(OLD) BOTHRESH(1)
DEFINE QLOCAL(NEW)
DEFINE QLOCAL(NEWER)
MQSC
put OLD QM one two three
qmget OLD QM --all --exec false || true
same "failed messages" "2362 2362 2362" "$(field DLQ QM .dead_letter.reason)"
states() { for state in unresolved pending; do qmdlq list -m QM --state $state --json | wc -l; done | paste -sd' '; }

qmdlq retry -m QM --contains one
same "a retry is pending until it is consumed" "2 1" "$(states)"
qmredirect create OLD NEW -m QM --retry-now
same "unresolved ones follow the redirect" "two three" "$(bodies NEW QM)"
put OLD QM fresh
same "pending ones and plain puts do not" "one fresh" "$(bodies OLD QM)"
qmget NEW QM --all >/dev/null
same "consumed means resolved" "0 1" "$(states)"

has duplicate "already has a redirect" "$(qmredirect create OLD NEWER -m QM 2>&1 || true)"
has chain "is a target of a redirect" "$(qmredirect create NEW NEWER -m QM 2>&1 || true)"
exits 65 qmredirect create NEWER OLD -m QM
has "an unknown target" "loss" "$(qmredirect create GONE NOT.YET -m QM 2>&1)"
qmredirect end GONE -m QM
qmredirect modify OLD NEWER -m QM
same list "OLD NEWER" "$(qmredirect list -m QM --json | jq -r '"\(.source) \(.target)"')"
