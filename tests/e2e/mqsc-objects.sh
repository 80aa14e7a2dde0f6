#!/usr/bin/env bash
# labels: mqsc
# DEFINE, ALTER, DELETE, CLEAR and DISPLAY, and the records that are only stored.
source "$(dirname "$0")/lib.sh"
managers QM

shown() { runmqsc --json QM <<<"$1" | jq -r ".attributes | $2" | paste -sd' '; }
refused() { says 10 "$1" runmqsc QM <<<"$2"; has "$2" "One valid MQSC command could not be processed." "$output"; }

mqsc QM <<'MQSC'
DEFINE QLOCAL(A) MAXDEPTH(10) DESCR('first') TRIGGER
ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) DEFPRTY(4)
DEFINE QLOCAL(B) LIKE(A) MAXDEPTH(200)
DEFINE QLOCAL(C)
DEFINE QALIAS(D) TARGET(A)
MQSC
same "LIKE" "first 200 true 0" "$(shown 'DIS QL(B)' '.DESCR, .MAXDEPTH, .TRIGGER, .DEFPRTY')"
same "the pattern" 4 "$(shown 'DIS QL(C)' .DEFPRTY)"
put A QM one two
mqsc QM <<<'ALTER QLOCAL(A) NOTRIGGER'
same "ALTER keeps the rest" "first false" "$(shown 'DIS QL(A)' '.DESCR, .TRIGGER')"
mqsc QM <<<'DEFINE QLOCAL(A) REPLACE'
same "REPLACE resets, and keeps messages" "5000 4 2" "$(shown 'DIS QL(A)' '.MAXDEPTH, .DEFPRTY, .CURDEPTH')"

refused AMQ8150E 'DEFINE QLOCAL(A)'
refused AMQ8150E 'DEFINE QALIAS(A)'
refused AMQ8151E 'DEFINE QALIAS(A) REPLACE'
refused AMQ8151E 'DEFINE QLOCAL(E) LIKE(D)'
refused AMQ8151E 'DELETE QALIAS(A)'
refused AMQ8151E 'CLEAR QLOCAL(D)'
refused AMQ8147E 'ALTER QLOCAL(NONE) MAXDEPTH(1)'
refused AMQ8147E 'DISPLAY QLOCAL(D)'
refused "Did you mean A? Names are case-sensitive" "DISPLAY QLOCAL('a')"
refused "cannot both be set" 'ALTER QLOCAL(A) CLUSTER(X) CLUSNL(Y) MAXDEPTH(1)'
same "a refused ALTER" 5000 "$(shown 'DIS QL(A)' .MAXDEPTH)"
refused AMQ8143E 'DELETE QLOCAL(A)'
same "a refused DELETE" "one two" "$(bodies A QM)"

same "the layout" "AMQ8409I: Display Queue details.
   QUEUE(B)                                TYPE(QLOCAL)
   BOQNAME( )                              MAXDEPTH(200)
   TRIGGER                              
AMQ8409I: Display Queue details.
   QUEUE(SYSTEM.CLUSTER.REPOSITORY.QUEUE)
   TYPE(QLOCAL)                         
AMQ8550I: Display namelist details.
   NAMELIST(SYSTEM.QPUBSUB.QUEUE.NAMELIST)
   NAMCOUNT(2)                          
   NAMES(SYSTEM.BROKER.DEFAULT.STREAM   
        ,SYSTEM.BROKER.ADMIN.STREAM)    " "$(runmqsc -e QM <<'MQSC' | grep -E '^(AMQ| )'
DISPLAY QUEUE(B) TRIGGER MAXDEPTH BOQNAME
DISPLAY QLOCAL(SYSTEM.CLUSTER.R*)
DISPLAY NAMELIST(SYSTEM.QPUBSUB.QUEUE.NAMELIST) NAMES NAMCOUNT
MQSC
)"
same "WHERE on a number" "A 2" "$(shown 'DIS Q(*) WHERE(CURDEPTH GT 0)' '.QUEUE, .CURDEPTH')"
same "numbers are not compared as text" B "$(shown 'DIS Q(*) WHERE(MAXDEPTH LT 1000)' .QUEUE)"
same "WHERE on a flag" B "$(shown 'DIS Q(*) WHERE(TRIGGER EQ YES)' .QUEUE)"
same "WHERE with LK" B "$(shown "DIS Q(*) WHERE(DESCR LK 'fir*')" .QUEUE)"
same "WHERE on a blank" D "$(shown "DIS Q(*) WHERE(TARGQ NE ' ')" .QUEUE)"
same "WHERE on a list" SYSTEM.QPUBSUB.QUEUE.NAMELIST "$(shown 'DIS NL(*) WHERE(NAMES CTG SYSTEM.BROKER.ADM*)' .NAMELIST)"
same "TYPE" "D SYSTEM.DEFAULT.ALIAS.QUEUE" "$(shown 'DIS Q(*) TYPE(QALIAS)' .QUEUE)"
same "CHLTYPE" "SYSTEM.DEF.CLNTCONN" "$(shown 'DIS CHL(*) CHLTYPE(CLNTCONN)' .CHANNEL)"
same "QMGR" "QMNAME DEADQ" "$(shown 'DIS QMGR DEADQ' 'keys_unsorted[]')"
same "QMSTATUS" "QM RUNNING" "$(shown 'DIS QMSTATUS' '.[]')"
same "QSTATUS" "A QUEUE 2" "$(shown 'DIS QS(*) WHERE(CURDEPTH NE 0)' '.[]')"
same "MSGAGE without monitoring" string "$(shown 'DIS QS(A)' '.MSGAGE | type')"
mqsc QM <<<'ALTER QMGR MONQ(LOW)'
same "MSGAGE" true "$(shown 'DIS QS(A)' '.MSGAGE | type == "number" and . < 300')"
refused AMQ8147E 'DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 2)'

mqsc QM <<<$'DEFINE QLOCAL(TIGHT) MAXDEPTH(1)\nDEFINE QLOCAL(FROM) DEFPRTY(0)'
put FROM QM three four
refused 2053 $'ALTER QLOCAL(TIGHT) DESCR(KEPT)\nMOVE QLOCAL(FROM) TOQLOCAL(TIGHT)'
same "a move that does not fit" "2 0 KEPT" "$(depth FROM QM) $(shown 'DIS QL(TIGHT)' '.CURDEPTH, .DESCR')"
refused AMQ8143E 'MOVE QLOCAL(FROM) TOQLOCAL(A)'
says 0 "CURDEPTH(4)" runmqsc --dry-run QM <<<$'MOVE QLOCAL(FROM) TOQLOCAL(A) TYPE(ADD)\nDIS QL(A) CURDEPTH'
same "a dry run of a move" 2 "$(depth A QM)"
mqsc QM <<<'MOVE QLOCAL(FROM) TOQLOCAL(A) TYPE(ADD)'
same "MOVE" "one two three four|0" "$(bodies A QM)|$(depth FROM QM)"

mqsc QM <<<'CLEAR QLOCAL(A)'
same "CLEAR" 0 "$(depth A QM)"
put A QM three
mqsc QM <<<$'DELETE QLOCAL(A) PURGE\nDELETE QLOCAL(A) IGNSTATE(YES)\nDEFINE QLOCAL(A)'
same "a queue defined anew" 0 "$(depth A QM)"

mqsc QM <<<"DEFINE TOPIC(T) TOPICSTR('a/b')"
refused "topic T has the topic string" "DEFINE TOPIC(U) TOPICSTR('a/b')"
refused "cannot be changed" "ALTER TOPIC(T) TOPICSTR('c')"
mqsc QM <<<$'DELETE TOPIC(T)\nDEFINE TOPIC(U) TOPICSTR(\'a/b\')\nDEFINE SUB(\'my sub\') TOPICOBJ(U) DEST(A)'
refused "column 4 of the selector" "DEFINE SUB(S) TOPICSTR('a') DEST(A) SELECTOR('x =')"
refused AMQ8147E "DEFINE SUB(S) TOPICOBJ(T) DEST(A)"
id=$(shown "DIS SUB('my sub')" .SUBID)
mqsc QM <<<"DEFINE SUB('my sub') TOPICOBJ(U) DEST(C) REPLACE"
same "a subscription keeps its id" "$id C" "$(shown "DIS SUB('my sub')" '.SUBID, .DEST')"

mqsc QM <<<$'DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1414) CONTROL(QMGR)\nSTART LISTENER(L)\nSTART LSTR(L) IGNSTATE(YES)'
refused AMQ8730W 'START LISTENER(L)'
refused AMQ8148E 'DELETE LISTENER(L)'
mqsc QM <<<'STOP LISTENER(L)'
refused AMQ8731W 'STOP LISTENER(L)'
exits 0 endmqm -i QM
exits 0 strmqm QM
same "a listener that starts with its manager" "L RUNNING 1414" "$(shown 'DIS LSSTATUS(*) PORT' '.LISTENER, .STATUS, .PORT')"

says 0 "accepted, but of no effect in qmkit: CHLAUTH, SSLCIPH" runmqsc QM <<MQSC
DEFINE CHANNEL(R1) CHLTYPE(RCVR) TRPTYPE(TCP) SSLCIPH(ANY)
DEFINE CHANNEL(R2) CHLTYPE(RCVR) SSLCIPH(ANY)
SET CHLAUTH(R*) TYPE(BLOCKUSER) USERLIST('a', 'b')
SET CHLAUTH(R*) TYPE(BLOCKUSER) USERLIST('c')
SET CHLAUTH(R*) TYPE(BLOCKUSER) USERLIST('a') ACTION(REMOVE)
SET CHLAUTH(R1) TYPE(ADDRESSMAP) ADDRESS('10.*') MCAUSER('app')
MQSC
same "a block list" "b c" "$(shown 'DIS CHLAUTH(R*) TYPE(BLOCKUSER)' '.USERLIST[]')"
refused AMQ8883E "SET CHLAUTH(R1) TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(NOACCESS)"
mqsc QM <<<"SET CHLAUTH(R1) TYPE(ADDRESSMAP) ADDRESS('10.*') ACTION(REMOVE)"
refused AMQ8884E 'DISPLAY CHLAUTH(R1)'

mqsc QM <<'MQSC'
SET AUTHREC PROFILE('APP.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT, GET, INQ)
SET AUTHREC PROFILE('APP.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(BROWSE) AUTHRMV(GET)
SET AUTHREC PROFILE('APP.*') OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(ALLADM)
SET AUTHREC PROFILE(C) OBJTYPE(QUEUE) GROUP('apps') AUTHADD(GET)
DELETE QLOCAL(C)
MQSC
says 0 "AUTHLIST(BROWSE,INQ,PUT)" runmqsc QM <<<"DISPLAY AUTHREC GROUP('apps')"
same "the profiles that cover a name" "APP.* APP.**" "$(shown 'DIS AUTHREC PROFILE(APP.X)' .PROFILE)"
same "a single * stays in its qualifier" "APP.**" "$(shown 'DIS AUTHREC PROFILE(APP.X.Y)' .PROFILE)"
mqsc QM <<<"DELETE AUTHREC PROFILE('APP.**') OBJTYPE(QUEUE) GROUP('apps')"
same "what is left" "ann CHG CLR DLT DSP" "$(shown 'DIS AUTHREC' '.ENTITY, .AUTHLIST[]')"

runmqsc --attributes | diff - "$project/docs/attributes.md" || fail "run: runmqsc --attributes >docs/attributes.md"
