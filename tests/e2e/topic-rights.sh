#!/usr/bin/env bash
# Rights on topics and tasks, as a real unprivileged user of a shared manager.
. "$(dirname "$0")/lib.sh"
needs setpriv
needs_other_users
# No account has these numbers.
owner() { setpriv --reuid 61010 --regid 61010 --groups 61000 "$@"; }
ann() { setpriv --reuid 61011 --regid 61011 --groups 61000 "$@"; }
grant() { owner runmqsc A <<<"SET AUTHREC $* PRINCIPAL('61011')" >/dev/null || fail "SET AUTHREC $*"; }
install -d -o 61010 -g 61010 -m 700 "$QM_HOME"
owner crtmqm -z --group 61000 A
owner runmqsc A >/dev/null <<'MQSC'
DEFINE TOPIC(NEWS) TOPICSTR('news')
DEFINE TOPIC(SPORT) TOPICSTR('news/sport')
DEFINE TOPIC(COPY) TOPICSTR('copy')
MQSC
grant "OBJTYPE(QMGR) AUTHADD(CONNECT)"

says 77 "pub on topic SPORT" ann qmput --topic news/sport A --body x
grant "PROFILE(NEWS) OBJTYPE(TOPIC) AUTHADD(PUB)"
ann qmput --topic news/sport A --body goal --retain

says 77 "sub on topic NEWS" ann qmbrowse --topic news A
says 243 "MQSUB ended with reason code 2035" ann amqssub 'news/#' A
grant "PROFILE(NEWS) OBJTYPE(TOPIC) AUTHADD(SUB)"
same log goal "$(ann qmbrowse --topic news A --bodies)"
says 0 "message <goal>" ann amqssub 'news/#' A
exits 243 ann amqssub '#' A
lacks "the grant goes with the managed queue" SYSTEM.MANAGED "$(owner dmpmqcfg -m A)"

create=(qmtask create t -m A --source-topic news --target-unit A --target-topic copy --start min)
says 77 "ctrl on topic NEWS" ann "${create[@]}"
has "every missing right" "pub on topic COPY" "$output"
grant "PROFILE(NEWS) OBJTYPE(TOPIC) AUTHADD(CTRL)"
grant "PROFILE(COPY) OBJTYPE(TOPIC) AUTHADD(PUB)"
exits 0 ann "${create[@]}"
same copied goal "$(owner qmbrowse --topic copy A --bodies)"
