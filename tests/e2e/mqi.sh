#!/usr/bin/env bash
# The MQI library, through the C program of tests/mqi.
# labels: mqi
source "$(dirname "$0")/lib.sh"
build=${MQI_BUILD:-$(dirname "$(command -v crtmqm)")/..}
cd "$scratch"

managers QM1 ENDED RESTORED FULL1 FULL2
cluster C FULL1 FULL2 QM1
for member in FULL1 FULL2; do mqsc $member <<<'DEFINE QLOCAL(SHARED) CLUSTER(C) DEFBIND(NOTFIXED)'; done
endmqm ENDED >/dev/null 2>&1
mqsc QM1 <<'MQSC'
DEFINE QLOCAL(Q)
DEFINE QLOCAL(TWO) MAXDEPTH(2) BOTHRESH(1) BOQNAME(Q)
DEFINE QLOCAL(INIT)
DEFINE PROCESS(APP) APPLICID('app')
DEFINE QLOCAL(TRIGGERED) TRIGGER INITQ(INIT) PROCESS(APP)
DEFINE QALIAS(ALIAS) TARGET(Q)
DEFINE QREMOTE(REMOTE) RNAME(Q) RQMNAME(ELSEWHERE)
DEFINE QMODEL(TEMPORARY)
DEFINE QMODEL(PERMANENT) DEFTYPE(PERMDYN)
DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1414)
DEFINE CHANNEL(ADMIN) CHLTYPE(SVRCONN)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('app')
DEFINE CHANNEL(STOPPED) CHLTYPE(SVRCONN)
STOP CHANNEL(STOPPED)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
SET AUTHREC OBJTYPE(QUEUE) PROFILE(Q) PRINCIPAL('app') AUTHADD(PUT)
SET AUTHREC OBJTYPE(QUEUE) PROFILE(TEMPORARY) PRINCIPAL('app') AUTHADD(GET)
MQSC
cat >ccdt.json <<'JSON'
{"channel": [{"name": "ADMIN", "type": "clientConnection",
              "clientConnection": {"queueManager": "GROUP", "connection": [{"host": "localhost", "port": 1414}]}}]}
JSON

exits 0 "$build/tests/mqi/mqi_tests"
same "what the library prints" "" "$output"
same "what is left" "0 0" "$(depth Q QM1) $(depth TWO QM1)"
lacks "queues" MANAGED.NDURABLE "$(runmqsc QM1 <<<'DISPLAY QLOCAL(*)')"

QM_MQI_LOG=calls.log "$build/tests/mqi/mqi_tests" clients
has "the log" "MQCONNX failed 2538 MQRC_HOST_NOT_AVAILABLE: 'localhost(1415)' means no manager" "$(<calls.log)"
has "the log" "qmchannel map 'localhost(1415)' QMGR" "$(<calls.log)"

same "exports" "25 25" "$(nm -D --defined-only "$build/lib/libmqic.so" | awk '/ T MQ/ { verbs++ } END { print verbs, NR }')"

needs strace
QM_MQI_LOG=calls.log strace -o trace -s 99 -e trace=fdatasync,fsync,write "$build/tests/mqi/mqi_tests" persistence
same "what is synced before it returns" \
  "sync MQPUT sync MQGET MQPUT sync MQCMIT MQGET sync MQCMIT MQPUT MQGET sync MQDISC" \
  "$(grep -oE 'sync|MQ[A-Z]+' trace | sed '1,/MQOPEN/d' | uniq | paste -sd' ')"
