#!/usr/bin/env bash
# crtmqm's inserts, settings and developer objects; strmqm -c and -e; and dumps from IBM's other platforms.
source "$(dirname "$0")/lib.sh"
cd "$scratch"

cat >site.mqsc <<'MQSC'
DEFINE QLOCAL(FOR.+QMNAME+) DESCR('+SITE+ +OTHER+') +
  MAXDEPTH(+depth+)
MQSC
site="it's') PUT(DISABLED) +QMNAME+"
exits 0 crtmqm -ic site.mqsc -iv "SITE=$site" -iv DEPTH=7 Mixed
same "inserts stay values" "$site +OTHER+|7|ENABLED" \
  "$(runmqsc --json Mixed <<<"DISPLAY QLOCAL('FOR.Mixed')" | jq -r '.attributes | "\(.DESCR)|\(.MAXDEPTH)|\(.PUT)"')"
says 39 "NAME=VALUE" crtmqm -iv SITE NEVER

cat site.mqsc site.mqsc >twice.mqsc
says 71 "twice.mqsc:3: IBM MQ object already exists." crtmqm -z -ic twice.mqsc -iv 'SITE=a b' -iv DEPTH=7 TWICE
exits 0 sh -c "${output##*and run: }"
says 71 "site.mqsc:2:" crtmqm -z -ic site.mqsc -iv 'SITE=a long name for the site' -iv DEPTH=many BAD

mkdir uniform
printf '%s\r\n' '# Three members' 'AutoCluster:' ' Type=Uniform' ' ClusterName=UNI' ' Repository1Name=U1' \
  ' Repository1Conname=127.0.0.1(1401)' ' Repository2Name=U2' ' Repository2Conname=127.0.0.1(1402)' \
  'Variables:' $'\tQueue = SHARED' 'TCP:' ' KeepAlive=Yes' >uniform/cluster.ini
cat >uniform/cluster.mqsc <<'MQSC'
DEFINE CHANNEL(UNI.+QMNAME+) CHLTYPE(CLUSRCVR) CLUSTER(+AUTOCL+) CONNAME(+CONNAME+)
DEFINE QLOCAL(+QUEUE+.+QMNAME+) CLUSTER(+AUTOCL+)
MQSC
for n in 3 1 2; do
  says 0 "no effect in qmkit: TCP" crtmqm -ii uniform -ic uniform -iv "CONNAME=127.0.0.1(140$n)" -p 140$n U$n
done
put SHARED.U3 U2 there
put SHARED.U1 U3 back
same "a uniform cluster" "there back" "$(bodies SHARED.U3 U3) $(bodies SHARED.U1 U1)"
echo 'Name=Value' >loose.ini
says 39 "line 1 of loose.ini" crtmqm -ii loose.ini NEVER
exits 72 dspmq -m NEVER

exits 0 crtmqm --dev DEV
put DEV.QUEUE.1 DEV hello
says 0 "DEADQ(DEV.DEAD.LETTER.QUEUE)" runmqsc DEV <<<'DISPLAY QMGR DEADQ'
says 0 "PORT(1414)" runmqsc DEV <<<$'DISPLAY CHANNEL(DEV.APP.SVRCONN)\nDISPLAY LSSTATUS(*) PORT'

mqsc DEV <<<$'DELETE QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE)\nALTER QLOCAL(SYSTEM.DEAD.LETTER.QUEUE) MAXDEPTH(1)'
put SYSTEM.DEAD.LETTER.QUEUE DEV kept
exits 0 endmqm DEV
exits 0 strmqm -c DEV
exits 0 strmqm -e CMDLEVEL=802 DEV
exits 39 strmqm -e CMDLEVEL=999 DEV
says 0 "Ended normally" dspmq -m DEV
exits 0 strmqm DEV
exits 5 strmqm -c DEV
put SYSTEM.DEAD.LETTER.QUEUE DEV more
same "after strmqm -c" "kept more 0" "$(bodies SYSTEM.DEAD.LETTER.QUEUE DEV) $(depth SYSTEM.DEFAULT.LOCAL.QUEUE DEV)"

managers FOREIGN COPY
says 0 "no effect in qmkit: ACTCHL, CLNTCONN channels, INDXTYPE, LOCLNAME, MQTT channels, POLICY" runmqsc FOREIGN <<'MQSC'
ALTER QMGR ACTCHL(200) FORCE
DEFINE CHANNEL('SYSTEM.DEF.SENDER') CHLTYPE(SDR) XMITQ(' ') REPLACE
DEFINE CHANNEL('SYSTEM.DEF.REQUESTER') CHLTYPE(RQSTR) REPLACE
DEFINE CHANNEL('SYSTEM.DEF.CLNTCONN') CHLTYPE(CLNTCONN) REPLACE
DEFINE TOPIC('SYSTEM.DEFAULT.TOPIC') REPLACE
DEFINE LISTENER('SYSTEM.DEFAULT.LISTENER.LU62') TRPTYPE(LU62) TPNAME(' ') REPLACE
DEFINE LISTENER('NB') TRPTYPE(NETBIOS) LOCLNAME(' ') CONTROL(QMGR) REPLACE
DEFINE LISTENER('SPX') TRPTYPE(SPX) SOCKET(0) BACKLOG(0) REPLACE
DEFINE CHANNEL('Sensors') CHLTYPE(MQTT) TRPTYPE(TCP) PORT(1884) PROTOCOL(MQTTV311,HTTP) SSLKEYP('hunter2') REPLACE
DEFINE CHANNEL('SYSTEM.DEF.SVRCONN') CHLTYPE(SVRCONN) PUTAUT(DEF) REPLACE
SET POLICY('Q') SIGNALG(SHA256) SIGNER('CN=a') SIGNER('CN=b') ENFORCE ACTION(REPLACE)
DEFINE STGCLASS('DEFAULT') PSID(4) QSGDISP(QMGR) REPLACE
DEFINE QLOCAL('Q') INDXTYPE(MSGID) STGCLASS('DEFAULT') QSGDISP(QMGR) REPLACE
MQSC
lacks "the echo of a password" hunter2 "$output"
dmpmqcfg -m FOREIGN >dump
mqsc COPY <dump 2>/dev/null
same "the dump of what was loaded" "$(grep -v '^\*' dump)" "$(dmpmqcfg -m COPY | grep -v '^\*')"
says 10 "needs CONNAME" runmqsc FOREIGN <<<'DEFINE CHANNEL(OWN) CHLTYPE(SDR) XMITQ(Q)'
says 10 "no listener for NETBIOS" runmqsc FOREIGN <<<'START LISTENER(NB)'
exits 0 strmqm FOREIGN
says 10 AMQ8147E runmqsc FOREIGN <<<'DISPLAY LSSTATUS(*)'

printf 'A FMT MQSTR   \nS \nX 0102\nS\nS "abc"\n' >messages
exits 0 dmpmqmsg -m FOREIGN -o Q -f messages
same "a bare S line" $'\1\2abc' "$(qmget Q FOREIGN)"

for sample in "964 c4a1 一" "1363 8141 갂" "1168 a4 є" "1275 8e é" "1381 d6d0 中"; do
  read -r ccsid hex text <<<"$sample"
  printf 'A FMT MQSTR   \nA CCS %s\nX %s\n' "$ccsid" "$hex" >messages
  exits 0 dmpmqmsg -m FOREIGN -o Q -f messages
  same "CCSID $ccsid" "$text" "$(qmget Q FOREIGN --convert)"
done

printf '# settings\rVariables:\r  SITE=north\r' >"$scratch/cr.ini"
says 39 "carriage returns alone" crtmqm -ii "$scratch/cr.ini" CR
