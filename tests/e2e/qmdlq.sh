#!/usr/bin/env bash
# qmdlq: summaries, retries and their plans, and a message's history.
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<'MQSC'
DEFINE QLOCAL(GOOD) BOTHRESH(1)
DEFINE QLOCAL(SMALL) MAXDEPTH(2)
DEFINE QLOCAL(SHORT) MAXMSGL(3)
DEFINE QALIAS(ALIAS) TARGET(GOOD)
DEFINE QALIAS(BACK) TARGET(DLQ)
MQSC

dead 2053 MISSING m1 m2 m3
dead 2053 SMALL s1 s2 s3 s4
dead 2030 SHORT toolong ok
dead 2051 ALIAS a1
put DLQ QM bare
same groups "4 2053 SMALL 3 2053 MISSING 2 2030 SHORT 1 null  1 2051 ALIAS" \
  "$(qmdlq summary --json | jq -r '.count, .reason, .dest_queue' | paste -sd' ')"
says 0 "DEFINE QLOCAL(MISSING)" qmdlq summary
has summary "qmdlq retry -m QM --reason 2053 --dest SMALL@QM" "$output"
has summary "The queue holds as many messages as it may." "$output"
says 0 "2053 MQRC_Q_FULL" qmdlq list

before=$(qmbrowse DLQ --json)
exits 64 qmdlq retry
same plan "ALIAS GOOD 1 0 MISSING MISSING 0 3 SHORT SHORT 1 1 SMALL SMALL 2 2" \
  "$(qmdlq retry --all --dry-run --json 2>/dev/null | jq -r '.dest_queue, .target_queue, .accepted, .refused' | paste -sd' ')"
says 0 "would retry 4 messages" qmdlq retry --all --dry-run
says 69 2085 qmdlq retry --all --to NOWHERE
says 65 "leads back to DLQ" qmdlq retry --all --to BACK
says 1 2033 qmdlq retry --id 00ff
same "nothing has changed" "$before" "$(qmbrowse DLQ --json)"

says 3 "retried 4 messages" qmdlq retry --all
same delivered "s1 s2 ok a1" "$(bodies SMALL QM) $(bodies SHORT QM) $(bodies GOOD QM)"
same "the rest stay, with both reasons" \
  "m1 2053 2085 m2 2053 2085 m3 2053 2085 s3 2053 2053 s4 2053 null toolong 2030 2030 bare null null" \
  "$(listed unresolved '.body, .dead_letter.reason, .last_refusal.reason')"
same "either selects" "3 3" "$(qmdlq list --reason 2053 --dest MISSING --count) $(qmdlq list --reason 2085 --count)"
same pending "a1 GOOD ok SHORT s1 SMALL s2 SMALL" "$(listed pending '.body, .pending_on')"
same "pending, by its old header" ok "$(qmdlq list --state pending --reason 2030 --dest SHORT --bodies)"

# The summary's own commands are the cure.
qmdlq summary --dest MISSING --json | jq -r '(.cure | split("\n")[0] | sub("^To create it: "; "")), .command' | bash -e >/dev/null 2>&1
same cured "m1 m2 m3" "$(bodies MISSING QM)"
exits 0 qmdlq retry --all --to MISSING
same "--to takes those without a header too" "m1 m2 m3 s3 s4 toolong bare" "$(bodies MISSING QM)"
empty MISSING GOOD SMALL SHORT
same "consumed" "" "$(listed pending .id)"

qmput GOOD --body poison --priority 8 --correl-id 0abc --property k=v --reply-to R@X --expiry 1h
kept='.id, .correl_id, .priority, .put_time, .expires, .reply_to, .properties.k, .user, .backout_count, .dead_letter'
original=$(field GOOD QM "$kept")
for round in 1 2; do
  exits 3 qmget GOOD --exec "echo try $round >&2; false"
  exits 0 qmdlq retry --all --max-retries 2
  same "id and descriptor" "$original" "$(field GOOD QM "$kept")"
done
exits 3 qmget GOOD --exec false
says 3 "at the limit of --max-retries" qmdlq retry --all --max-retries 2
same history "2 exit status 1: try 1 exit status 1: try 2" "$(listed unresolved '.retries, .earlier_failures[].detail')"
same "no longer pending" "" "$(listed pending .id)"
qmdlq list --json | qmput SMALL --json
same "a listing can be put" "$(qmbrowse DLQ --json)" "$(qmbrowse SMALL --json)"
empty DLQ

managers FAR
connect QM FAR
mqsc FAR <<<'DEFINE QLOCAL(THERE)'
mqsc QM <<<'ALTER QLOCAL(FAR) MAXDEPTH(5)'
dead 2085 GONE {1..12}
exits 0 qmdlq retry -n 1 --to THERE@FAR --no-forward
same "pending until it is acknowledged" FAR "$(qmdlq list --state pending --json | jq -r .pending_on)"
exits 0 qmdlq retry --all --to THERE@FAR
same "more than the transmission queue holds" "$(echo {1..12})" "$(bodies THERE FAR)"
same acknowledged "0 0" "$(qmdlq list --state pending --count --reason 2085) $(qmdlq list -m FAR --state pending --count)"

far() { printf '{"body":"%s","dead_letter":{"reason":2085,"dest_queue":"%s","dest_qmgr":"FAR"}}\n' "$@" | qmput DLQ --json; }
empty SMALL
qmget THERE FAR --all >/dev/null
far n1 NOPE t1 THERE n2 NOPE t2 THERE
says 69 2085 qmdlq retry --all --to NOPE@FAR
says 65 "FAR is a transmission queue" qmdlq retry --all --to FAR
says 0 "would retry 2 messages" qmdlq retry --all --dry-run
says 3 "retried 2 messages" qmdlq retry -n 4
far t3 THERE
dead 271 FAR hopeless
exits 3 runmqdlq --once <<<'ACTION(RETRY)'
same "those for a missing remote queue stay" "n1 2085 n2 2085 hopeless 2057" "$(listed unresolved '.body, .last_refusal.reason')"
same "and hold up no other" "t1 t2 t3 0" "$(bodies THERE FAR) $(depth FAR QM)"
empty DLQ

dead 2085 GOOD again
exits 0 qmdlq retry --all
exits 0 qmreroute run GOOD --contains again --to DLQ --yes
same "back on the dead-letter queue, it is not pending" "again " "$(listed unresolved .body) $(listed pending .body)"
empty DLQ

# A routing task's dead letter is no echo when it is sent to its source topic on purpose.
connect FAR QM
mqsc FAR <<'MQSC'
DEFINE TOPIC(ORDERS) TOPICSTR('orders')
DEFINE QALIAS(TO.ORDERS) TARGTYPE(TOPIC) TARGET(ORDERS)
MQSC
mqsc QM <<'MQSC'
DEFINE TOPIC(COPY) TOPICSTR('copy') PUB(DISABLED)
ALTER CHANNEL(FAR.QM) CHLTYPE(RCVR) MRRTY(0)
MQSC
exits 0 qmtask create copier -m FAR --source-topic orders --target-unit QM --target-topic copy --start min
for body in to forward; do qmput --topic orders FAR --body $body; done
exits 0 qmtask stop copier -m FAR
exits 0 qmdlq retry --contains to --to TO.ORDERS@FAR
exits 0 runmqdlq --once <<<'ACTION(FWD) FWDQ(TO.ORDERS) FWDQM(FAR) HEADER(NO)'
same "sent back" "to forward to forward" "$(qmbrowse --topic orders FAR --bodies | paste -sd' ')"
