#!/usr/bin/env bash
# What members of a manager's group may reroute, as real unprivileged users.
source "$(dirname "$0")/reroute.lib.sh"
needs setpriv
needs_other_users

# No account has these numbers.
team=61000
as() { setpriv --reuid "$1" --regid "$1" --groups $team "${@:2}"; }
ann() { as 61011 "$@"; }
bob() { as 61012 "$@"; }
install -d -o 61010 -g 61010 -m 700 "$QM_HOME"
as 61010 crtmqm -z --group $team A
as 61010 crtmqm -z --group $team B
spare_route A
target B
mqsc A <<<'DEFINE QLOCAL(NEAR)'
put SRC A m1 m2
before=$(borrowed A)
far=(SRC -m A -n 1 --to DST@B "${via[@]}")

# dsp shows a plan, but neither what the bodies hold nor the other manager's definitions.
says 77 "+dsp" bob qmreroute plan "${far[@]}"
exits 77 bob qmreroute jobs -m A
setmqaut -m A -t qmgr -p 61012 +dsp >/dev/null
says 0 "remote queue RQ -> DST@B" bob qmreroute plan "${far[@]}"
has "the plan" "+reroute" "$output"
lacks "the plan" "B: local queue" "$output"
says 77 "+browse" bob qmreroute plan "${far[@]}" --contains m
exits 77 bob qmreroute template save mine -m A --to NEAR

# A refusal names every missing right, and its lines grant them.
says 77 2035 ann qmreroute run "${far[@]}" --yes
grants=$(grep -o 'setmqaut .*' <<<"$output")
same "the grants" "setmqaut -m A -t qmgr -p 61011 +reroute
setmqaut -m A -n SRC -t queue -p 61011 +move
setmqaut -m A -n RQ -t queue -p 61011 +move
setmqaut -m A -n SPARE -t channel -p 61011 +chg +ctrl" "$grants"
eval "$grants" >/dev/null
while read -r line; do
  eval "${line% +*} -${line##* +}" >/dev/null
  says 77 "+${line##* +}" ann qmreroute run "${far[@]}" --yes
  eval "$line" >/dev/null
done <<<"$grants"
same "refusals change nothing" "m1 m2|$before|" "$(bodies SRC A)|$(borrowed A)|$(job A .job)"

exits 0 ann qmreroute run "${far[@]}" --yes
same "with the rights" "m1|$before|61011" "$(bodies DST B)|$(borrowed A)|$(job A .user)"
says 10 "+chg" ann runmqsc A <<<'ALTER QREMOTE(RQ) RNAME(X)'
says 77 "move on queue NEAR" ann qmreroute run SRC -m A --all --to NEAR --yes
setmqaut -m A -n 'N*' -t queue -p 61011 +move >/dev/null
exits 0 ann qmreroute run SRC -m A --all --to NEAR --yes
for verb in undo resume ids; do exits 77 bob qmreroute $verb 2 -m A; done
exits 0 ann qmreroute undo 2 -m A
same "undone" m2 "$(bodies SRC A)"

trail=$(qmadmin audit -m A --json | jq -r 'select(.uid == 61011) | "\(.action) \(.object)"' | uniq | paste -sd,)
same "the audit trail" "alter qremote RQ,alter channel SPARE,reroute SRC,alter qremote RQ,alter channel SPARE,reroute SRC,undo reroute SRC" "$trail"
