#!/usr/bin/env bash
# qmput --group-id and qmget --groups.
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers M
export QM_NAME=M
mqsc M <<<$'DEFINE QLOCAL(Q) MAXDEPTH(99999) BOTHRESH(2) BOQNAME(BAD)\nDEFINE QLOCAL(BAD)\nDEFINE QLOCAL(SMALL) MAXDEPTH(2)'
groups() { qmget Q --groups "$@" | paste -sd' '; }
# member GROUP NUMBER FLAGS [JSON_MEMBERS]
member() { qmput Q --json <<<"{\"body\":\"$1$2\",\"group_id\":\"0$1\",\"sequence_number\":$2,\"message_flags\":$3${4-}}"; }

qmput Q --msg-id 0a --body a1 --body a2
qmput Q --msg-id 0b --body b --group-id 0c
same "one for each id" "a1 b / a2" "$(groups --id 0a --id 0b) / $(groups)"
seq 3 | qmput Q --group-id 0a
exits 0 bash -c 'qmget Q --groups | head -1'
has "a group that was read in part" "removed 0 messages; 3 stay" "$output"
same numbering "0a 1 8 0a 2 8 0a 3 24" "$(field Q M '.group_id[:2], .sequence_number, .message_flags')"
has browsing "0a #3 last" "$(qmbrowse Q)"
qmput Q --group-id 0a --body again
same "one group by default, and an id used twice" "1 2 3, again" "$(groups), $(groups)"
says 75 2053 qmput SMALL --group-id 0b --body 1 --body 2 --body 3
same "all or none" 0 "$(depth SMALL M)"

member c 1 8
member a 3 24 ',"priority":9'
member a 1 8
member b 1 8 ',"properties":{"kind":"b"}'
put Q M plain
member b 2 24
member a 2 8
same "a selection, of the first message" "b1 b2" "$(groups --where "kind = 'b'")"
same "logical order" "a1 a2 a3 plain" "$(groups --all)"
exits 1 qmget Q --groups
qmget Q --groups --wait 20s >waited &
eventually asleep $!
member c 2 24
wait $!
same "a group that is completed" "c1 c2" "$(paste -sd' ' waited)"

member d 1 14 ',"segment_offset":2,"original_length":2,"user":"second"'
member d 2 24 ',"user":"third"'
exits 1 qmget Q --groups
member d 1 10 ',"original_length":2,"user":"first"'
same segments "first second third" "$(qmget Q --groups --json | jq -r .user | paste -sd' ')"

seq 300 | qmput Q --group-id 0e
(ulimit -n 200 && qmget Q --groups --dir saved)
same "a group of more files than can be open" "300 0" "$(find saved -type f | wc -l) $(depth Q M)"

# A reader that stops inside a group leaves all of it.
seq 2 | qmput Q --group-id 01
seq 3 9 | qmput Q --group-id 02
{ qmget Q --groups --all 2>/dev/null || true; } | { read -r _; read -r _; read -r _; read -r _; }
same "what is left" "3 4 5 6 7 8 9" "$(groups --all)"

# A command that fails backs the whole group out, and the group stays whole on the backout queue.
seq 3 | qmput Q --group-id 03
exits 3 qmget Q --groups --exec 'grep -v 2'
same "backed out" "1 1 1" "$(field Q M .backout_count)"
exits 3 qmget Q --groups --exec 'grep -v 2'
same "parked" "1 2 3" "$(qmget BAD --groups | paste -sd' ')"

seq 2 | qmput Q --group-id 04
# shellcheck disable=SC2016
exits 137 qmget Q --groups --exec 'kill -KILL $PPID'
after_death() { qmget Q --groups --json >got 2>/dev/null; }
eventually after_death
same "a worker's death" "1 1" "$(jq .backout_count got | paste -sd' ')"

# Interleaved groups, and several consumers.
for number in 1 2 3 4; do
  seq 40 | jq -c --argjson n $number '{body: "\(.) \($n)", group_id: "text:\(.)", sequence_number: $n,
    message_flags: (if $n == 4 then 24 else 8 end)}'
done | qmput Q --json
for consumer in 1 2; do qmget Q --groups --all --exec "cat >>got.$consumer; echo >>got.$consumer" & done
qmget Q --groups -n 10 >got.3 &
wait
same "every message once" "160 160 0" "$(cat got.* | wc -l) $(sort -u got.* | wc -l) $(depth Q M)"
same "each group to one consumer, in order" "" "$(awk '$2 != (FNR - 1) % 4 + 1 || ($2 > 1 && $1 != group); { group = $1 }' got.*)"
