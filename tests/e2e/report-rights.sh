#!/usr/bin/env bash
# A report cannot be used to write to a queue, by a real unprivileged user of a shared manager.
. "$(dirname "$0")/lib.sh"
needs setpriv
needs_other_users
# No account has these numbers.
ann() { setpriv --reuid 61011 --regid 61011 --groups 61000 "$@"; }
grant() { mqsc A <<<"SET AUTHREC PROFILE($1) OBJTYPE(QUEUE) AUTHADD(PUT) PRINCIPAL('61011')"; }
crtmqm -z --group 61000 A
mqsc A <<<$'DEFINE QLOCAL(OPEN)\nDEFINE QLOCAL(CLOSED)'
grant OPEN

ask=(qmput OPEN A --body x --reply-to CLOSED --report coa-with-full-data)
says 77 "put on queue CLOSED" ann "${ask[@]}"
says 77 "put on queue CLOSED" ann qmput OPEN A --json <<<'{"body":"x","report":256,"reply_to":"CLOSED","put_time":"2020-01-01T00:00:00Z"}'
same "nothing is put" "0 0" "$(depth OPEN A) $(depth CLOSED A)"
grant CLOSED
ann "${ask[@]}"
same "with the right" x "$(bodies CLOSED A)"
