#!/usr/bin/env bash
# qmput --delay and --at.
source "$(dirname "$0")/lib.sh"
cd "$scratch"
managers A B
connect A B
mqsc B <<<'DEFINE QLOCAL(Q)'
export QM_NAME=B

qmput Q --body later --delay 1h --priority 9
qmput Q@B A --body soon --delay 1500ms
put Q B now
same "what is due" now "$(qmget Q --all)"
same "a waiting get wakes" soon "$(qmget Q --wait 20s --json | jq -r 'select((.due | sub("\\..*"; "Z") | fromdate) <= now).body')"
says 1 "a delayed message is due in" qmget Q
says 0 "DUE" qmbrowse Q
[[ $output =~ in\ (59m|1h) ]] || fail "no time in [$output]"

due=$(field Q B .due)
qmbrowse Q --json | qmput Q --json
dmpmqmsg -q -I Q -f dump
same "an unload takes delayed messages" 0 "$(depth Q B)"
dmpmqmsg -q -o Q -f dump
same "JSON and dumps keep the time" "$due $due" "$(field Q B .due)"
same "--include-delayed" "later later" "$(qmget Q --all --include-delayed | paste -sd' ')"

export TZ=XXX-2
qmput Q --body fixed --at '2099-01-31 09:30'
same "a local time" 2099-01-31T07:30:00 "$(qmget Q --include-delayed --json | jq -r '.due[:19]')"
for hours in 1 13 23; do
  wanted=$(($(date +%s) + hours * 3600))
  qmput Q --body next --at "$(date -d @$wanted +%T)"
  same "a time of day, $hours hours on" $wanted "$(qmget Q --include-delayed --json | jq '.due[:19] + "Z" | fromdate')"
done
qmput Q --body past --at 2001-01-01T00:00:00Z
same "a time that has passed" past "$(qmget Q)"
says 64 "takes a time" qmput Q --body x --at soon
says 64 "expire before" qmput Q --body x --delay 1h --expiry 5m
exits 64 qmput Q --body x --delay 1h --at 09:30

mqsc B <<<'DEFINE QLOCAL(CAPPED) CAPEXPRY(600)'
qmput CAPPED --body x --at 2099-01-01T00:00:00Z
has "CAPEXPRY counts from the due time" '"expires":"2099-01-01T00:01:00' "$(qmbrowse CAPPED --json)"
