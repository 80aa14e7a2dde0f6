#!/usr/bin/env bash
# What a member of a shared manager needs to deal with dead letters.
source "$(dirname "$0")/lib.sh"
needs setpriv jq
needs_other_users

ann() { setpriv --reuid 61011 --regid 61011 --groups 61000 "$@"; }
grant() { setmqaut -m QM -t queue -p 61011 -n "$@" >/dev/null; }
crtmqm -z -q --group 61000 QM
mqsc QM <<<$'DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)\nDEFINE QLOCAL(OPEN)\nDEFINE QLOCAL(SECRET)'
qmput DLQ --json <<'JSON'
{"body":"open","dead_letter":{"reason":2053,"dest_queue":"OPEN"}}
{"body":"secret","dead_letter":{"reason":2053,"dest_queue":"SECRET"}}
JSON

for view in summary list; do says 77 "lacks browse" ann qmdlq $view; done
says 3 2035 ann qmdlq check
grant DLQ +browse
same browse 2 "$(ann qmdlq list --count)"
for change in retry archive restore "discard --yes" "edit --filter rev"; do
  # shellcheck disable=SC2086  # A subcommand and its options.
  says 77 "lacks get" ann qmdlq $change --all
done
says 77 "lacks get" ann runmqdlq --once <<<'ACTION(DISCARD)'

says 77 "put on queue DLQ" ann qmdlq edit --all --filter rev
says 77 "lacks get on queue DLQ; put on queue SECRET" ann qmdlq retry --all --to SECRET
grant OPEN +put
grant OLD +chg
says 77 "lacks get on queue DLQ" ann qmredirect create OLD OPEN --retry-now
same "a refused command makes no redirect" "" "$(qmredirect list --json)"
says 77 "put on queue SECRET; get on queue DLQ" ann qmredirect create OLD SECRET --retry-now

grant DLQ +get
says 77 "lacks put on queue DLQ" ann qmdlq edit --all --filter 'tr a-z A-Z'
says 77 "lacks put on queue SECRET" ann qmdlq retry --all --to SECRET
says 3 "lacks put on queue SECRET" ann qmdlq retry --all
says 3 "lacks put on queue SECRET" ann runmqdlq --once <<<'ACTION(RETRY)'
same "each destination is checked" "open secret" "$(bodies OPEN QM) $(bodies DLQ QM)"
same "pending, on a queue that she may not browse" "0 1" "$(ann qmdlq list --state pending --count) $(qmdlq list --state pending --count)"

says 77 "lacks chg on queue SECRET" ann qmredirect create SECRET OPEN
grant SECRET +chg
exits 0 ann qmredirect create SECRET OPEN --retry-now
same redirected "open secret" "$(bodies OPEN QM)"
