#!/usr/bin/env bash
# Failed messages are trouble wherever they lie, on every manager at once; and the selections that find them.
source "$(dirname "$0")/dead-letters.lib.sh"
managers BARE EAST
mqsc EAST <<<$'DEFINE QLOCAL(PAY) BOTHRESH(1) BOQNAME(BOQ)\nDEFINE QLOCAL(BOQ)'
mqsc QM <<<$'DEFINE QLOCAL(DLQ.PARKED)\nDEFINE QLOCAL(IDLE)'
says 0 "DLQ OK" qmdlq check --all-managers
exits 0 qmstat --trouble
same "no trouble" "" "$output"

# The shipped table parks them, and the shipped cron line still tells a person.
dead 2085 ORDERS.V1 o1 o2
dead 2085 INVOICES i1
exits 0 runmqdlq --once -f "$project/examples/dead-letters/dead-letters.rules"
put DLQ.PARKED QM "no header"
read -ra alert <<<"$(sed -n 's|^[^#]* \(qmstat.*\)|\1|p' "$project/examples/dead-letters/crontab")"
says 1 "3 dead letters on DLQ.PARKED" "${alert[@]}"
says 1 "3 unresolved messages on DLQ.PARKED@QM" qmdlq check
says 0 "qmdlq retry -m QM --queue DLQ.PARKED --reason 2085 --dest ORDERS.V1@QM" qmdlq summary
says 0 'qmkit_dead_letters{qmgr="QM"} 3' qmstat --prometheus

echo '{"body":"old order","put_time":"2020-01-15T12:00:00Z"}' | qmput PAY EAST --json
in_2020() { TZ=$1 qmbrowse PAY EAST --count --newer-than "$2" --older-than "$3"; }
same "dates" 1 "$(in_2020 UTC 2020-01-15 2020-01-16)"
same "local times" "0 1" "$(in_2020 UTC '2020-01-15 13:30' 00:00) $(in_2020 EET-2 '2020-01-15 13:30' 00:00)"
says 64 "takes an age or a time" qmbrowse PAY EAST --older-than 2020-02-30
exits 3 qmget PAY EAST --exec false
says 0 "discarded 0 messages" qmdlq discard EAST --queue BOQ --older-than 7d --yes

same "the summary" "2 DLQ.PARKED@QM,1 BOQ@EAST,1 DLQ.PARKED@QM" \
  "$(qmdlq summary -A --json | jq -r '"\(.count) \(.queue)@\(.qmgr)"' | paste -sd,)"
count() { qmdlq list --all-managers --count "$@"; }
same "selections" "4 4 3 2 1 2" "$(count) $(count --reason 2085 --reason 2362) $(count --dest '*@Q?') \
$(count --dest 'ORDERS.*') $(count --dest 'P*' --dest NONE) $(count -n 2)"
exits 64 qmdlq list --all-managers -m QM

put IDLE QM waiting
says 1 "queue IDLE has no consumer" qmstat --trouble --need-consumer 'ID*'
says 1 "--need-consumer idle names no local queue" qmstat --trouble --need-consumer idle
says 1 "queue IDLE holds a message that is" qmstat --trouble --max-age 0s
qmget IDLE --follow >/dev/null &
eventually has_depth IDLE 0
exits 1 qmstat --trouble --need-consumer IDLE --max-age 0s
lacks "with a consumer" IDLE "$output"
same "its activity" "1 true" "$(qmstat --json | jq -r 'select(.name == "IDLE") | "\(.consumers) \(.last_get >= .last_put and .last_put != null)"')"

put IDLE QM keep
kill $!
put PAY EAST keep drop drop
exits 0 qmadmin purge 'PA*' EAST --contains drop --yes
same "a purge with a selection" keep "$(bodies PAY EAST)"

# A manager that cannot be read is never a green light, and hides no other.
echo junk >"$QM_HOME/qmgrs/BARE/store.db"
says 3 "left out BARE" qmdlq summary --all-managers
has "the others" BOQ@EAST "$output"
says 3 "DLQ UNKNOWN" qmdlq check --all-managers --warn 100
