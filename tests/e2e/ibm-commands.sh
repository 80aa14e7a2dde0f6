#!/usr/bin/env bash
# The commands with which scripts for IBM MQ ask about an installation, a manager and its authorities.
source "$(dirname "$0")/lib.sh"

managers QM1
says 0 "Name:        qmkit" dspmqver
same "dspmqver -b -f 4096" "$QM_HOME" "$(dspmqver -b -f 4096)"
same "a sum of fields" "Version:     9.3.0.0 MaxCmdLevel: 930" "$(dspmqver -f1026 | paste -sd' ')"
says 0 "VERSION(09030000)" runmqsc QM1 <<<'DISPLAY QMGR VERSION'
test -x "$(dspmqver -b -f 128)/bin/runmqsc"
exits 36 dspmqver -f many

same "dspmqinf's parts" "$QM_HOME/qmgrs/QM1" "$(dspmqinf -o prefix QM1)/qmgrs/$(dspmqinf -o directory QM1)"
says 0 "   DataPath=$QM_HOME/qmgrs/QM1" dspmqinf QM1
says 0 "addmqinf -s QueueManager -v Name=QM1 -v Directory=QM1" dspmqinf -o command QM1
exits 44 dspmqinf NONE

says 0 "INSTVER(9.3.0.0)"$'\n'"    INSTANCE($(uname -n)) MODE(ACTIVE)" dspmq -o all -x -n
says 0 "ROLE(Not configured)" dspmq -o nativeha
for probe in chkmqstarted chkmqhealthy chkmqready; do
  MQ_QMGR_NAME=QM1 exits 0 $probe
  says 1 2058 $probe -m NONE
done

says 0 ". . : Running" dspmqcsv QM1
exits 0 endmqcsv -i QM1
says 0 ". . : Stopped" dspmqcsv QM1
says 0 "CMDSERV(STOPPED)" runmqsc QM1 <<<'DISPLAY QMSTATUS CMDSERV'
says 20 AMQ8416E runmqsc -w 5 QM1 <<<'PING QMGR'
exits 0 strmqcsv QM1
says 0 AMQ8415I runmqsc -c QM1 <<<'PING QMGR'
mqsc QM1 <<<'ALTER QMGR SCMDSERV(MANUAL)'
exits 0 strmqm QM1
says 0 ". . : Stopped" dspmqcsv QM1

exits 0 setmqaut -m QM1 -t queue -n 'APP.**' -g root +allmqi +dsp
exits 0 setmqaut -m QM1 -t queue -n APP.IN -p root +put +get
exits 0 setmqaut -m QM1 -t qmgr -p 4242 +connect
same "dmpmqaut" "\
profile:     APP.**
object type: queue
entity:      root
entity type: group
authority:   allmqi dsp
- - - - - - - -
profile:     APP.IN
object type: queue
entity:      root
entity type: principal
authority:   get put" "$(dmpmqaut -m QM1 -t q -n APP.IN)"
profiles() { dmpmqaut -m QM1 -l "$@" | cut -d' ' -f2 | paste -sd' '; }
same "-x" "APP.IN," "$(profiles -n APP.IN -x)"
same "-p" "APP.IN," "$(profiles -p root)"
same "-e" "APP.**, APP.IN," "$(profiles -p root -e)"
says 0 "No matching authority records." dmpmqaut -m QM1 -t topic
says 0 "GRTMQMAUT OBJ('APP.IN') OBJTYPE(*Q) USER('root') AUT(*GET *PUT)" dmpmqcfg -m QM1 -o grtmqmaut
managers QM2
amqoamd -m QM1 -s | sed s/QM1/QM2/ >"$scratch/grants"
exits 0 sh -e "$scratch/grants"
same "the records that amqoamd saved" "$(dmpmqaut -m QM1)" "$(dmpmqaut -m QM2)"
same "-o twice, and -x twice" "$(dmpmqcfg -m QM1 -o 1line | grep -v '^DEFINE\|^ALTER')" \
  "$(dmpmqcfg -m QM1 -o mqsc -o 1line -x authrec -x chlauth -x policy)"

# A channel to a silent manager on another host is in doubt.
says 102 "no matching prepared" dspmqtrn -m QM1
QM_HOME=$scratch/far managers FAR
qmchannel trust FAR "$(QM_HOME=$scratch/far qmchannel key -m FAR)" -m QM1
mqsc QM1 <<<$'DEFINE QLOCAL(FAR) USAGE(XMITQ)\nDEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME(FAR) XMITQ(FAR)\nSTART CHANNEL(C)'
put Q@FAR QM1 letter
says 0 $'0,1 is in-doubt.\n   CHANNEL(C) RQMNAME(FAR)' dspmqtrn -m QM1
exits 102 dspmqtrn -m QM1 -i
mqsc QM2 <<<'DEFINE QLOCAL(WORK)'
put WORK QM2 job
says 0 $'TRANSTATE(ACTIVE)\n   OBJECT(WORK)' qmget WORK QM2 --exec 'dspmqtrn -a -m QM2'

connect QM1 QM2
mqsc QM1 <<<$'DEFINE QREMOTE(TO.WORK) RNAME(WORK) RQMNAME(QM2)\nDEFINE QLOCAL(NOWHERE) USAGE(XMITQ)'
same "dspmqrte" "\
AMQ8653I: DSPMQRTE command started with options '-m QM1 -q TO.WORK -ac -w 3'.
AMQ8659I: DSPMQRTE command successfully put a message on queue 'QM2', queue manager 'QM1'.
AMQ8674I: DSPMQRTE command is now waiting for information to display.
AMQ8666I: Queue 'QM2' on queue manager 'QM1'.
AMQ8666I: Queue 'WORK' on queue manager 'QM2'.
AMQ8652I: DSPMQRTE command has finished." "$(dspmqrte -m QM1 -q TO.WORK -ac -w 3)"
same "what dspmqrte sent" 0 "$(depth WORK QM2)"
same "its outline" "Put Get Send Receive Put" \
  "$(dspmqrte -m QM1 -q WORK -qm QM2 -v outline identifiers | sed -n 's/.*OperationType: //p' | paste -sd' ')"
says 10 "Queue 'NOWHERE' on queue manager 'QM1'" dspmqrte -m QM1 -q Q -qm NOWHERE
says 10 "stalls on QM2 on QM1" dspmqrte -m QM1 -q MISSING -qm QM2
lacks "a manager that is not reached" "queue manager 'QM2'" "$output"
says 10 "on another host" dspmqrte -m QM1 -q Q -qm FAR
says 20 2085 dspmqrte -m QM1 -q MISSING

exits 0 endmqm QM1
for probe in chkmqstarted chkmqhealthy chkmqready; do says 1 2059 $probe -m QM1; done
says 40 "queue manager not available" dmpmqaut -m QM1 -t qmgr
says 20 AMQ8146E dspmqcsv QM1
same "dspmq -a" "QMNAME(QM2)" "$(dspmq -a | cut -d' ' -f1)"
same "an ended manager has no instance" 1 "$(dspmq -x -m QM1 | wc -l)"
