#!/usr/bin/env bash
# What a redirect applies to, and the two rules, also between commands that run at once.
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<<$'DEFINE QLOCAL(NEW)\nDEFINE QLOCAL(OTHER)\nDEFINE QALIAS(ALIAS) TARGET(NEW)'
all() { qmredirect list --json | jq -r '"\(.source)>\(.target)"' | paste -sd' '; }
dependent="Failed to create a redirect, can not create a redirect to a queue that already has a redirect or is a target of a redirect."

dead 2085 OLD one two
dead 2085 ELSE three
says 0 "would retry 2 messages" qmredirect create OLD ALIAS --retry-now --dry-run
same "a dry run" " 3" "$(all) $(depth DLQ QM)"
exits 0 qmredirect create OLD@QM ALIAS
says 0 "redirect OLD -> ALIAS; alias ALIAS -> NEW" qmdlq retry --dest OLD --dry-run
exits 0 qmdlq retry --contains one
exits 3 runmqdlq --once <<<'DESTQ(OLD) ACTION(RETRY)'
same "qmdlq and the handler follow it" "one two" "$(bodies NEW QM)"

says 65 "Can not create redirect to queue OLD as it already has a redirect. Provide a different queue or end the redirect." \
  qmredirect create OLD OTHER
has "the one in the way" "OLD -> ALIAS" "$output"
for pair in "ALIAS OTHER" "OTHER OLD" "OTHER OLD@QM"; do
  says 65 "$dependent" qmredirect create "${pair% *}" "${pair#* }"
  has "the one in the way" "OLD -> ALIAS" "$output"
done
says 65 "$dependent" qmredirect create OTHER OTHER@QM
exits 0 qmredirect create ELSE ALIAS
says 65 "$dependent" qmredirect modify ELSE OLD
says 69 "Did you mean ELSE?" qmredirect modify else OTHER
exits 69 qmredirect end NEVER
says 65 2152 qmredirect create 'A B' OTHER

modified=$(qmredirect list --json | jq -r 'select(.source == "ELSE").last_modified')
says 3 "message loss" qmredirect modify ELSE MISSING --retry-now
same "a missing target loses nothing" "three MISSING" "$(listed unresolved '.body, .last_refusal.dest_queue')"
[[ $(qmredirect list --json | jq -r 'select(.source == "ELSE").last_modified') > $modified ]] || fail "last_modified"

managers FAR
connect QM FAR
mqsc QM <<<'DEFINE QLOCAL(FAR.AWAY) USAGE(XMITQ)'
says 0 "cannot be checked" qmredirect modify ELSE THERE@FAR.AWAY
says 3 "message loss" qmredirect modify ELSE THERE@FAR --retry-now
same "nor does one that another manager is known to lack" "three FAR" "$(listed unresolved '.body, .last_refusal.dest_qmgr')"
mqsc FAR <<<'DEFINE QLOCAL(THERE)'
says 0 "retried 1 message" qmredirect modify ELSE THERE@FAR --retry-now
lacks "a known target" loss "$output"
same "on another manager" three "$(bodies THERE FAR)"
exits 0 qmredirect end ELSE
exits 0 qmredirect end OLD

for pair in "A B" "B A" "A C" "C A"; do qmredirect create "${pair% *}" "${pair#* }" 2>/dev/null & done
wait
[[ $(all) =~ ^(A\>B|A\>C|B\>A\ C\>A)$ ]] || fail "rivals made: $(all)"
