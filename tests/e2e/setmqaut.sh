#!/usr/bin/env bash
# setmqaut and dspmqaut: their words, output and exit statuses, and which profile counts.
source "$(dirname "$0")/lib.sh"
needs jq
managers QM1
mqsc QM1 <<<"DEFINE QLOCAL(Q1)"
grant() { exits 0 setmqaut -m QM1 -g 61000 "$@"; }
held() { dspmqaut -m QM1 -g 61000 -t queue -n "$1" --json | jq -r '.authorities|join(" ")'; }

grant -t q -n Q1 +put +GET +browse
same "setmqaut" "The setmqaut command completed successfully." "$output"
same "dspmqaut" $'Entity 61000 has the following authorizations for object Q1:\n\tget\n\tbrowse\n\tput' \
  "$(dspmqaut -m QM1 -t queue -n Q1 -g 61000)"
grant -n Q1 -t queue -put -get +inq
same "changes add up" "browse inq" "$(held Q1)"
grant -t q -n Q1 +all
same "all" "get browse put inq set dlt chg dsp passid passall setid setall clr" "$(held Q1)"
grant -t q -n Q1 +move
grant -t q -n Q1 -all +get
same "words apply in order" get "$(held Q1)"
says 0 "AUTHLIST(GET)" runmqsc QM1 <<<"DISPLAY AUTHREC PROFILE(Q1)"
says 0 $'for object QM1:\n\tinq' dspmqaut -m QM1 -t qmgr -p "$(id -u)"
has "the owner's rights" reroute "$output"

# From the least specific to the most: each takes over from those before it.
for step in '**:get' '*.**:browse' 'A.**:put' 'A.**.C:inq' 'A.*.C:set' 'A.?.C:dlt' 'A.B.C.**:chg' 'A.B.C:dsp'; do
  grant -t q -n "${step%:*}" "+${step#*:}"
  same "with ${step%:*}" "${step#*:}" "$(held A.B.C)"
done
grant -t q -n A.B.C -remove
same "after -remove" chg "$(held A.B.C)"
says 0 "AUTHLIST(CHG)" runmqsc QM1 <<<"DISPLAY ENTAUTH GROUP('61000') OBJTYPE(QUEUE) OBJNAME(A.B.C)"
says 0 "AUTHLIST(NONE)" runmqsc QM1 <<<"DIS ENTAUTH GROUP('61000') OBJTYPE(QMGR)"
says 0 CONNECT runmqsc QM1 <<<"DIS ENTAUTH PRINCIPAL('$(id -u)') OBJTYPE(QMGR) ALL"
says 10 "needs a PRINCIPAL" runmqsc QM1 <<<"DIS ENTAUTH OBJTYPE(QMGR)"
says 10 AMQ8405I runmqsc QM1 <<<"DIS ENTAUTH GROUP('61000') OBJTYPE(QUEUE)"
grant -t q -n @class +crt
same "@class" "get crt" "$(held Q1)"

# What dmpmqcfg prints makes the same records again.
dmpmqcfg -m QM1 -o setmqaut >"$scratch/grants"
managers QM2
sed 's/-m QM1/-m QM2/' "$scratch/grants" | bash -e >/dev/null 2>&1
same "replayed" "$(cat "$scratch/grants")" "$(dmpmqcfg -m QM2 -o setmqaut | sed 's/-m QM2/-m QM1/')"

says 0 "no group no-such-group" setmqaut -m QM1 -t q -n Q1 -g no-such-group +put
says 0 "no queue q1 yet" setmqaut -m QM1 -t q -n q1 -g 61000 +put
says 72 "does not exist" setmqaut -m NONE -t q -n Q1 -g 1 +put
says 145 "neither a name" setmqaut -m QM1 -t q -n 'a b' -g 1 +put
says 146 "-n is missing" setmqaut -m QM1 -t q -g 1 +put
says 147 "-t is missing" setmqaut -m QM1 -n Q1 -g 1 +put
says 148 "not a type" dspmqaut -m QM1 -t thing -n Q1 -g 1
says 149 "-p" setmqaut -m QM1 -t q -n Q1 +put
says 150 "no authority" setmqaut -m QM1 -t q -n Q1 -g 1
says 151 "Did you mean +browse" setmqaut -m QM1 -t q -n Q1 -g 61000 +put +brwse
says 151 "no sign" setmqaut -m QM1 -t q -n Q1 -g 1 put
says 151 "-t qmgr" setmqaut -m QM1 -t q -n Q1 -g 1 +reroute
says 151 "cannot grant" setmqaut -m QM1 -t q -n Q1 -g 1 -remove +put
same "after refusals" "get crt" "$(held Q1)"
endmqm -i QM1 2>/dev/null
says 40 2059 setmqaut -m QM1 -t q -n Q1 -g 1 +put
