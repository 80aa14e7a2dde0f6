#!/usr/bin/env bash
# labels: mqsc
# dmpmqcfg's layouts and filters. tests/unit/mqsc_test.cpp replays random configurations.
source "$(dirname "$0")/lib.sh"
managers QM

mqsc QM 2>/dev/null <<'MQSC'
DEFINE QLOCAL('app.in') DESCR('it''s here') TRIGGER MAXDEPTH(7)
DEFINE CHANNEL(C) CHLTYPE(CLNTCONN) CONNAME('h(1),g(2)') PASSWORD('secret') SENDDATA('a,b', 'c')
DEFINE SUB(S) TOPICSTR('a/#') DEST('app.in')
SET AUTHREC PROFILE('app.**') OBJTYPE(QUEUE) GROUP('my apps') AUTHADD(PUT, GET)
DELETE QLOCAL(SYSTEM.CICS.INITIATION.QUEUE)
SET CHLAUTH(*) TYPE(BLOCKUSER) ACTION(REMOVEALL)
MQSC
commands() { dmpmqcfg -m QM "$@" | grep -v '^\*'; }

same "a line for each attribute" "DEFINE QLOCAL('app.in') +
   DESCR('it''s here') +
   MAXDEPTH(7) +
   TRIGGER +
   REPLACE" "$(commands -x object -t queue -n 'app*')"
same "two lines" "DEFINE SUB('S') +
   TOPICSTR('a/#') DEST('app.in') REPLACE" "$(commands -x sub -n S -o 2line)"
same "one line" "DEFINE CHANNEL('C') CHLTYPE(CLNTCONN) CONNAME('h(1),g(2)') PASSWORD('********') SENDDATA('a,b','c') REPLACE" \
  "$(commands -t channel -n C -o 1line)"
same "setmqaut" "setmqaut -m QM -n 'app.**' -t queue -g 'my apps' +get +put" "$(dmpmqcfg -m QM -o setmqaut)"
has "-a" "BOQNAME(' ')" "$(commands -a -n app.in)"

before=$(dmpmqcfg -m QM -a)
put app.in QM message
mqsc QM <<<"$before" 2>/dev/null
same "after a put, and a replay on the same manager" "$before" "$(dmpmqcfg -m QM -a)"
same "messages after that replay" message "$(bodies app.in QM)"
managers COPY
dmpmqcfg -m QM | mqsc COPY 2>/dev/null
same "a copy" "$(commands -a)" "$(dmpmqcfg -m COPY -a | grep -v '^\*')"

exits 0 endmqm -i QM
same "an ended manager" "$before" "$(dmpmqcfg -m QM -a)"
says 20 2058 dmpmqcfg -m NOSUCH
exits 20 dmpmqcfg -m QM -t nonsense
