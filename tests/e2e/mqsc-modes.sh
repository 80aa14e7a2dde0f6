#!/usr/bin/env bash
# labels: mqsc
# runmqsc with -v, --dry-run, --idempotent and --json; on a slow pipe; on a long script; on a terminal.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers QM

cat >setup.mqsc <<'MQSC'
DELETE QLOCAL(OLD) IGNSTATE(YES)
DEFINE QLOCAL(A) DESCR('orders')
ALTER QLOCAL(A) MAXDEPTH(10)
DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1414)
START LISTENER(L)
SET CHLAUTH(C) TYPE(ADDRESSMAP) ADDRESS(*) USERSRC(CHANNEL)
SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)
DISPLAY QLOCAL(A) MAXDEPTH
MQSC
changed() { runmqsc --json "$@" QM -f setup.mqsc | jq -r .changed | paste -sd' '; }

fresh=$(dmpmqcfg -m QM)
says 0 "8 MQSC commands read." runmqsc -v QM -f setup.mqsc
exits 0 runmqsc -v NOSUCH -f setup.mqsc
lacks "-v" "AMQ" "$output"
says 10 "One command has a syntax error." runmqsc -v QM <<<'DEFINE QLOCAL(A) DEFPRTY(10)'
says 0 $'would be changed\n      MAXDEPTH(5000) -> MAXDEPTH(10)' runmqsc --dry-run QM -f setup.mqsc
has "a dry run sees its own changes" "   MAXDEPTH(10)  " "$output"
same "after -v and a dry run" "$fresh" "$(dmpmqcfg -m QM)"

same "the first run" "false true true true true true true null" "$(changed --idempotent)"
same "the second run" "false false false false false false false null" "$(changed --idempotent)"
says 0 $'created.\n   unchanged' runmqsc --idempotent QM -f setup.mqsc
says 10 "4 valid MQSC commands could not be processed." runmqsc QM -f setup.mqsc
sed -i s/orders/sales/ setup.mqsc
same "after an edit" '{"DESCR":{"before":"orders","after":"sales"}}' \
  "$(runmqsc --json --idempotent QM -f setup.mqsc | jq -c 'select(.changed).changes')"
says 10 AMQ8151E runmqsc --idempotent QM <<<'DEFINE QALIAS(A)'

put A QM kept
says 0 "CURDEPTH(1) -> CURDEPTH(0)" runmqsc --dry-run QM <<<$'CLEAR QLOCAL(A)\nDISPLAY QSTATUS(A)\nDELETE QLOCAL(A)'
same "messages after a dry run" kept "$(bodies A QM)"

same "errors in JSON" '["failed","AMQ8150E",null,null] ["syntax_error","AMQ8405I",14,"MAXDEPTH"]' \
  "$({ runmqsc --json QM <<<$'DEFINE QL(A)\n* x\nDEFINE QL(B) MAXDEPT(1)' || true; } 2>/dev/null |
    jq -c '[.status, .id, .error.column, .error.suggestion]' | paste -sd' ')"

# While its input is quiet, runmqsc has answered, committed and let go of the store.
mkfifo slow
runmqsc QM <slow >slow.out &
exec 3>slow
echo 'DEFINE QLOCAL(EARLY)' >&3
eventually grep -q AMQ8006I slow.out
put EARLY QM hello
exits 0 endmqm -i QM
echo 'DEFINE QLOCAL(LATE)' >&3
exec 3>&-
status=0
wait $! || status=$?
same "a manager that ends meanwhile" "20 1" "$status $(grep -c AMQ8006I slow.out)"
exits 0 strmqm QM

seq -f 'DEFINE QLOCAL(Q%g)' 5000 | sed '2500s/Q2500/Q1/' >long.mqsc
says 10 $'5000 MQSC commands read.\nNo commands have a syntax error.\nOne valid' runmqsc QM -f long.mqsc
same "a long script" 4999 "$(runmqsc QM <<<'DISPLAY QLOCAL(Q*)' | grep -c AMQ8409I)"

if command -v script >/dev/null; then
  mkfifo keys
  TERM=xterm script -qfec 'runmqsc QM' screen <keys >/dev/null &
  exec 3>keys
  eventually grep -qs "Starting MQSC" screen
  printf 'defi\tqloc\t(TYPED) usa\tx\t\n' >&3
  eventually grep -q AMQ8006I screen
  printf '\e[Areplace\n' >&3
  eventually grep -q '2 : .*TYPED.*replace' screen
  printf 'end\n' >&3
  wait $!
  says 0 "USAGE(XMITQ)" runmqsc QM <<<'DISPLAY QLOCAL(TYPED) USAGE'
fi
