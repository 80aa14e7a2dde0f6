#!/usr/bin/env bash
# crtmqm, strmqm, endmqm, dltmqm and dspmq keep IBM's arguments, layout and exit statuses.
source "$(dirname "$0")/lib.sh"

same "no managers" "" "$(dspmq)"
says 0 "queue manager 'QM1' created." crtmqm -lc -lf 4096 -lp 3 -oa group -u DLQ -c "it's first" -h 300 -p 1415 QM1
says 8 AMQ8110E crtmqm QM1
exits 0 crtmqm -z -q A/B
same "crtmqm -z" "" "$output"
says 72 AMQ7048E crtmqm 'not valid'
says 39 PORT crtmqm -p 99999 BAD
says 39 MAXHANDS crtmqm -h many BAD
says 39 "QMGR is required" crtmqm

same "dspmq, in order of creation" "\
QMNAME(QM1)                                               STATUS(Running)
QMNAME(A/B)                                               STATUS(Running)" "$(dspmq)"
has "dspmq -o all" "STATUS(Running) DEFAULT(yes) STANDBY(Not permitted) INSTNAME(" "$(dspmq -m A/B -o all)"
says 72 AMQ7048E dspmq -m NONE
exits 36 dspmq -o nonsense

for attribute in "DEADQ(DLQ)" "MAXHANDS(300)" "DESCR(it"; do
  says 0 "$attribute" runmqsc QM1 <<<"DISPLAY QMGR ALL"
done
says 0 "PORT(1415)" runmqsc QM1 <<<"DISPLAY LISTENER(SYSTEM.LISTENER.TCP.1)"

says 0 "'QM1' started" strmqm QM1
says 5 "queue manager running." strmqm QM1
says 5 "queue manager running." dltmqm QM1
mqsc QM1 <<<"DEFINE QLOCAL(Q)"
put Q QM1 kept
for mode in "-c NORMALLY" "-w NORMALLY" "-i IMMEDIATELY" "-p PRE-EMPTIVELY"; do
  exits 0 endmqm "${mode% *}" QM1
  says 0 "STATUS(ENDED ${mode#* })" dspmq -n -m QM1
  says 40 AMQ8146E endmqm QM1
  says 75 2059 qmput Q QM1 --body refused
  exits 0 strmqm QM1
done
same "messages after restarts" kept "$(bodies Q QM1)"
exits 39 endmqm -i -p QM1
says 0 "'A/B' started" strmqm

for command in strmqm endmqm dltmqm; do
  says 16 AMQ8118E $command NONE
  has "$command names the home" "$QM_HOME" "$output"
done

mkdir "$scratch/setup"
printf '\xef\xbb\xbfDEFINE QLOCAL(FIRST)\r\n' >"$scratch/setup/1.mqsc"
printf 'DEFINE QLOCAL(SECOND) LIKE(FIRST)' >"$scratch/setup/2.MQSC"
exits 0 crtmqm -ic "$scratch/setup" SET.UP
same "a queue from -ic" 0 "$(depth SECOND SET.UP)"
says 71 AMQ8147E crtmqm -ic "$scratch/setup/2.MQSC" HALF
says 39 "cannot read" crtmqm -ic "$scratch/missing" NEVER
exits 72 dspmq -m NEVER

# A damaged manager is reported, does not hide the others, and can be deleted.
managers BROKEN
find "$QM_HOME/qmgrs/BROKEN" -type f -exec sh -c 'yes | head -c 65536 >"$1"' sh {} \;
says 71 "STATUS(Status not available)" dspmq
has "the others" "QMNAME(QM1)" "$output"
exits 0 dltmqm BROKEN

exits 0 endmqm -w QM1
says 0 "queue manager 'QM1' deleted." dltmqm QM1
lacks "dspmq after dltmqm" QM1 "$(dspmq)"

# A manager works without strmqm, so its messages and its users protect it too.
managers EMPTY HOLDING USED
for name in EMPTY HOLDING USED; do mqsc $name <<<'DEFINE QLOCAL(Q)'; done
put Q HOLDING order
qmget Q USED --wait 30s &
eventually asleep $!
exits 0 dltmqm EMPTY
says 5 "holds 1 message" dltmqm HOLDING
says 5 "qmget (process $!) has Q open" dltmqm USED
same "after the refusal" order "$(bodies Q HOLDING)"
endmqm -z -i HOLDING
exits 0 dltmqm HOLDING
