#!/usr/bin/env bash
# runmqsc --diff, and the parts of a dump that IBM MQ does not have.
source "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM FAR
cat >setup.mqsc <<MQSC
DEFINE QLOCAL(A) MAXDEPTH(100)
DEFINE QLOCAL(B)
DEFINE QLOCAL(GONE)
DEFINE QLOCAL(FAR) USAGE(XMITQ)
DEFINE CHANNEL(TO.FAR) CHLTYPE(SDR) CONNAME('far.example(1415)') XMITQ(FAR)
DEFINE TOPIC(T) TOPICSTR('t')
DEFINE SERVICE(S) STARTCMD('/usr/bin/touch') STARTARG('$scratch/started')
SET AUTHREC PROFILE(A) OBJTYPE(QUEUE) GROUP('staff') AUTHADD(PUT)
MQSC
mqsc QM <setup.mqsc
mqsc FAR <<<"DEFINE TOPIC(T) TOPICSTR('t')"
qmchannel map 'far.example(1415)' FAR
put A QM "messages are no drift"
echo "START SERVICE(S)" >>setup.mqsc
says 0 "QM is as the script would make it" runmqsc --diff -f setup.mqsc QM
[ ! -e started ] || fail "--diff ran a service"

mqsc QM <<'MQSC'
ALTER QLOCAL(A) MAXDEPTH(5000) TRIGGER
DELETE QLOCAL(GONE)
DEFINE QALIAS(ROGUE)
SET AUTHREC PROFILE(A) OBJTYPE(QUEUE) GROUP('staff') AUTHADD(GET)
MQSC
qmredirect create OLD B QM 2>/dev/null
exits 1 runmqsc --diff -f setup.mqsc QM
same "the differences" "changed  QLOCAL('A') has MAXDEPTH(5000), not MAXDEPTH(100)
changed  QLOCAL('A') has TRIGGER, not NOTRIGGER
extra    QALIAS('ROGUE')
changed  AUTHREC PROFILE('A') GROUP('staff') OBJTYPE(QUEUE) has AUTHADD(GET,PUT), not AUTHADD(PUT)
extra    REDIRECT('OLD')
missing  QLOCAL('GONE')
runmqsc: QM has 6 differences from the script" "$output"
exits 1 runmqsc --diff --json QM <setup.mqsc
has "JSON" '{"drift":"missing","object":"QLOCAL('"'GONE'"')"}' "$output"
says 10 "stdin:1:" runmqsc --diff QM <<<"DEFINE QLOCL(A)"
exits 20 runmqsc --diff -f absent.mqsc QM
exits 20 runmqsc --diff -f setup.mqsc NONE

qmtask create mirror QM --source-topic t --target-unit FAR --target-topic t --start min --description "Ann's; +" 2>/dev/null
qmtask stop mirror QM
qmreroute template save blues -m QM --contains $'it\'s\n100%, ' --reason 2085 --reason 2053 --dest 'A*' --id text:1 \
  --older-than 2030-01-01T00:00:00Z --where "n > 1" --to-original --to B --strip xqh --copy --rate 30/m --xmitq FAR 2>/dev/null
templates=$(qmreroute template list --json -m QM)
qmchannel map other.example FAR -m QM
dmpmqcfg -m QM >dump.mqsc
exits 0 runmqsc --diff -f dump.mqsc QM
same "what IBM MQ would run" "" "$(grep -v '^\*' dump.mqsc | grep -E 'REDIRECT|TASK|CONNMAP|TEMPLATE' || true)"

export QM_HOME=$scratch/other
managers QM
exits 0 runmqsc --dry-run -f dump.mqsc QM
exits 0 qmredirect list
same "a dry run" "" "$output"
mqsc QM <dump.mqsc
same "the dump of the copy" "$(cat dump.mqsc)" "$(dmpmqcfg -m QM)"
same "the template" "$templates" "$(qmreroute template list --json)"
same "the task" "Stopped Ann's; +" "$(qmtask list --json | jq -r '.state + " " + .description')"
same "a second run" false "$(grep '^\*qmkit' dump.mqsc | runmqsc --idempotent --json QM | jq .changed | sort -u)"
says 10 "In the way: OLD -> B" runmqsc QM <<<"*qmkit SET REDIRECT(B) TARGET(A)"

managers NEAR PEER
mqsc PEER <<<'DEFINE CHANNEL(C) CHLTYPE(RCVR)'
printf '%s\n' 'DEFINE QLOCAL(PEER) USAGE(XMITQ)' 'DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME(PEER) XMITQ(PEER)' 'PING CHANNEL(C)' >ping.mqsc
mqsc NEAR <ping.mqsc
exits 0 runmqsc --diff -f ping.mqsc NEAR
