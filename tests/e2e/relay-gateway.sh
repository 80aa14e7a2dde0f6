#!/usr/bin/env bash
# Three hosts and three NATS servers: messages cross a gateway once and in order while a server and a relay are killed.
# labels: relay
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
. "$(dirname "$0")/nats.lib.sh"
first=$(free_ports 6)
urls() { echo "nats://127.0.0.1:$1,nats://127.0.0.1:$(($1 + 1)),nats://127.0.0.1:$(($1 + 2))"; }
for node in 0 1 2; do
  configure_server n$node $((first + node)) \
    "cluster { name: test, listen: 127.0.0.1:$((first + 3 + node)), routes: [$(urls $((first + 3)))] }"
  start_server n$node
done
NATS_URL=$(urls "$first")
export NATS_URL

# OUT is outside the cluster, GW is its gateway and full repository, and M1 and M2 share the third host.
on out managers OUT
on gate managers GW
on shop managers M1 M2
# meet HOST MANAGER: it and GW trust each other.
meet() {
  on gate qmchannel trust "$2" "$(on "$1" qmchannel key -m "$2")" -m GW
  on "$1" qmchannel trust GW "$(on gate qmchannel key -m GW)" -m "$2"
}
meet out OUT
on out mqsc OUT <<'MQSC'
DEFINE QLOCAL(GW) USAGE(XMITQ) MAXDEPTH(999999999)
DEFINE CHANNEL(OUT.GW) CHLTYPE(SDR) CONNAME(GW) XMITQ(GW) SHORTTMR(20)
START CHANNEL(OUT.GW)
DEFINE QREMOTE(ORDERS) RNAME(ORDERS) RQMNAME(ANY.SHOP) XMITQ(GW)
DEFINE QREMOTE(SHARED) RNAME(SHARED) RQMNAME(ANY.SHOP) XMITQ(GW)
DEFINE QLOCAL(PARKED)
DEFINE TOPIC(NEWS) TOPICSTR('news')
MQSC
on gate mqsc GW <<'MQSC'
ALTER QMGR REPOS(SHOP)
DEFINE CHANNEL(OUT.GW) CHLTYPE(RCVR)
DEFINE CHANNEL(TO.GW) CHLTYPE(CLUSRCVR) CONNAME(GW) CLUSTER(SHOP) SHORTTMR(20)
DEFINE QREMOTE(ANY.SHOP) RNAME(' ') RQMNAME(' ') DEFBIND(NOTFIXED)
DEFINE TOPIC(NEWS) TOPICSTR('news')
MQSC
for member in M1 M2; do
  meet shop $member
  on shop mqsc $member <<MQSC
DEFINE CHANNEL(TO.$member) CHLTYPE(CLUSRCVR) CONNAME($member) CLUSTER(SHOP) SHORTTMR(20)
DEFINE CHANNEL(TO.GW) CHLTYPE(CLUSSDR) CONNAME(GW) CLUSTER(SHOP)
DEFINE QLOCAL(SHARED) CLUSTER(SHOP) DEFBIND(NOTFIXED)
MQSC
done
on shop mqsc M1 <<<'DEFINE QLOCAL(ORDERS) CLUSTER(SHOP) MAXDEPTH(999999999)'

start_relay gate
eventually relay_shows gate GW "Relay: RUNNING"
start_relay out
start_relay shop
same replicas 3 "$(stream "$first" .config.num_replicas)"
formed() { [ "$(on gate runmqsc GW <<<'DISPLAY QCLUSTER(*)' 2>&1 | grep -cE 'QUEUE\((ORDERS|SHARED)\)')" = 3 ]; }
eventually formed

# Small puts, and every tenth a packet of several pieces, until the faults are over.
feed() {
  local round=0
  until [ -e "$scratch/enough" ]; do
    seq -f "$round-%0100g" $((round % 10 == 0 ? 15000 : 3)) | tee -a "$scratch/sent" | on out qmput ORDERS OUT 2>/dev/null
    round=$((round + 1))
    sleep 0.2
  done
}
feed &
feeder=$!
arrived=0
# Succeeds each time that another large packet's worth has arrived.
advanced() {
  local now
  now=$(on shop depth ORDERS M1)
  ((now >= arrived + 15000)) && arrived=$now
}

eventually advanced
leader=$(stream "$first" .cluster.leader)
crash "$leader"
crash gate
start_relay gate
arrived=$(wc -l <"$scratch/sent")
eventually advanced
start_server "$leader"
crash shop
start_relay shop
touch "$scratch/enough"
wait $feeder
eventually holds out GW OUT 0
eventually holds gate SYSTEM.CLUSTER.TRANSMIT.QUEUE GW 0
on shop qmget ORDERS M1 --all 2>/dev/null | cmp - "$scratch/sent"

# The cluster shares work out, and a reroute and a routing task need nothing more.
on out put PARKED OUT 1 2 3 4
on out exits 0 qmreroute run PARKED -m OUT --all --to SHARED --yes
for member in M1 M2; do eventually holds shop SHARED $member 2; done
same rerouted "1 2 3 4" "$(for member in M1 M2; do on shop qmbrowse SHARED $member --bodies; done | sort | paste -sd' ')"
on out qmput --topic news OUT --body headline
on out exits 0 qmtask create COPY -m OUT --source-topic news --target-unit GW --target-topic news --start min
copied() { [ "$(on gate qmbrowse --topic news GW --bodies)" = headline ]; }
eventually copied
