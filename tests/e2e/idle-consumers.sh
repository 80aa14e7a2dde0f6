#!/usr/bin/env bash
# A waiting consumer sleeps through the commits for other queues, and wakes for its own and for definitions.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM
export QM_NAME=QM
mqsc QM <<<$'DEFINE QLOCAL(IDLE)\nDEFINE QLOCAL(BUSY)'

qmget IDLE --follow >got 2>errors &
consumer=$!
listens() { (($(cat "/proc/$consumer/fdinfo/"* | grep -c '^inotify wd') == 3)); }
eventually listens
wake_ups() { awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$consumer/status"; }

before=$(wake_ups) start=$SECONDS
for _ in {1..40}; do qmput BUSY --body other; done
# It also looks once a second.
(($(wake_ups) - before < 10 + 2 * (SECONDS - start))) || fail "it woke $(($(wake_ups) - before)) times"

# rung COMMAND...: how many of the consumer's bells it rings.
rung() {
  touch -d @1000 "$QM_HOME"/qmgrs/QM/bells/*
  "$@" >/dev/null
  find "$QM_HOME/qmgrs/QM/bells" -type f -newermt @1000 | wc -l
}
same "a put to another queue" 0 "$(rung qmput BUSY --body other)"
same "a put to its own" 1 "$(rung qmput IDLE --body mine)"
eventually grep -q mine got
same "a definition" 1 "$(rung mqsc QM <<<'ALTER QLOCAL(IDLE) GET(DISABLED)')"
eventually grep -q 2016 errors
