#!/usr/bin/env bash
# An order is stranded on a dead-letter queue, found, and rerouted to another manager.
# The commands must be on PATH. Everything happens in a temporary QM_HOME.
set -euo pipefail
QM_HOME=$(mktemp -d)
export QM_HOME
unset QM_NAME
trap 'rm -rf "$QM_HOME"' EXIT

tell() { printf '\n# %s\n' "$1"; }
run() {
  printf '$ %s\n' "$1"
  eval "$1"
}

tell "Three queue managers. Each is a folder: nothing is left running."
run 'crtmqm -z SHOP'
run 'crtmqm -z -u SYSTEM.DEAD.LETTER.QUEUE HUB'
run 'crtmqm -z DEPOT'
run 'dspmq'

tell "Channels lead from SHOP to HUB, and from HUB to DEPOT."
run "runmqsc DEPOT >/dev/null <<'MQSC'
DEFINE QLOCAL(ORDERS)
DEFINE CHANNEL(HUB.DEPOT) CHLTYPE(RCVR)
MQSC"
run "runmqsc HUB >/dev/null <<'MQSC'
DEFINE CHANNEL(SHOP.HUB) CHLTYPE(RCVR)
DEFINE QLOCAL(DEPOT) USAGE(XMITQ)
DEFINE CHANNEL(HUB.DEPOT) CHLTYPE(SDR) CONNAME(DEPOT) XMITQ(DEPOT)
START CHANNEL(HUB.DEPOT)
MQSC"
run "runmqsc SHOP >/dev/null <<'MQSC'
DEFINE QLOCAL(HUB) USAGE(XMITQ)
DEFINE CHANNEL(SHOP.HUB) CHLTYPE(SDR) CONNAME(HUB) XMITQ(HUB)
START CHANNEL(SHOP.HUB)
DEFINE QREMOTE(ORDERS) RNAME(ORDERS) RQMNAME(HUB)
MQSC"

tell "SHOP sends two orders to HUB, which has no such queue."
run "printf '%s\n' 'order 1001: 3 lamps' 'order 1002: 1 desk' | qmput ORDERS SHOP"

tell "They are safe on HUB's dead-letter queue, with the reason."
run 'qmbrowse SYSTEM.DEAD.LETTER.QUEUE HUB'
run 'mqrc --explain 2085'

tell "They belong on DEPOT. See the plan, then carry it out."
run 'qmreroute plan SYSTEM.DEAD.LETTER.QUEUE -m HUB --reason 2085 --to ORDERS@DEPOT'
run 'qmreroute run SYSTEM.DEAD.LETTER.QUEUE -m HUB --reason 2085 --to ORDERS@DEPOT --yes'

tell "They have crossed the sealed spool, in order."
run 'qmget ORDERS DEPOT --all'
