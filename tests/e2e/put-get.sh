#!/usr/bin/env bash
# qmput, qmget and qmbrowse: the forms of input and output, order, expiry and selection.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM FAR
mqsc QM <<'MQSC'
DEFINE QLOCAL(Q) MAXDEPTH(999999)
DEFINE QLOCAL(COPY) MAXDEPTH(999999)
DEFINE QLOCAL(FIFO) MSGDLVSQ(FIFO)
MQSC
mqsc FAR <<<'DEFINE QLOCAL(IN)'
connect QM FAR
export QM_NAME=QM
drain() { qmget "${1:-Q}" --all | paste -sd' '; }
hex() { od -An -v -tx1 | tr -d ' \n'; }

# Lines.
printf '\xef\xbb\xbfone\r\n\r\n\n two \nlast' | qmput Q
same "one message by default" one "$(qmget Q)"
same "blanks are data, and the last line needs no newline" " two  last" "$(drain)"
says 1 2033 qmget Q
exits 0 qmget Q --all
seq 30000 >numbers
qmput Q -m QM <numbers
same "-n" "1 2 3" "$(qmget Q QM -n 3 | paste -sd' ')"
qmget Q --all | cmp - <(tail -n +4 numbers)

# Bytes.
printf 'a\nb\r\0\0c\0' | qmput Q -0
same "-0 keeps empty messages" 3 "$(depth Q QM)"
same "-0" 610a620d00006300 "$(qmget Q --all -0 | hex)"
qmput Q --body '' --body '[a,b]'
same "--body" " [a,b]" "$(drain)"
head -c 1000000 /dev/urandom >random
qmput IN@FAR --file random
qmget IN FAR --raw | cmp - random
printf 1 >a
printf 2 >b
printf '3\n' | qmput Q QM --file a b -
qmput --file a Q QM
same "--file" 3132330a31 "$(qmget Q --all --raw | hex)"

# --dir names files by id and overwrites none.
id=$(qmput Q --file random --print-ids)
qmget Q --dir out
cmp "out/$id" random
qmput Q --msg-id "$id" --body again --body third
says 0 "$id.2" qmget Q --all --dir out
cmp "out/$id" random
same "later files" againthird "$(cat "out/$id.1" "out/$id.2")"
same "nothing else is left" 3 "$(find out -type f | wc -l)"
seq 150 | qmput Q
qmget Q --all --dir many
same "many files at once" "$(seq -s '' 150)" "$(cat many/*)"

# Order.
for queue in Q FIFO; do
  qmput $queue --priority 1 --body low
  qmput $queue --priority 9 --body high --body high2
  qmput $queue --priority 5 --body middle
done
same "priority order" "high high2 middle low" "$(drain)"
same "FIFO order" "low high high2 middle" "$(drain FIFO)"

# Expiry.
qmput Q --expiry 1ms --body brief
qmput Q --expiry 1h --body lasting
sleep 0.01
same "an expired message is not counted" 1 "$(depth Q QM)"
same "nor delivered" lasting "$(drain)"

# JSON copies messages whole.
qmput Q --file random --priority 3 --expiry 1h --correl-id c0ffee --reply-to R@FAR --property k=v=w \
  --property 'é="' --format MQNONE --ccsid 819
qmput Q --json <<'JSON'
{"body":"é\u0000\n","report":64,"group_id":"01","accounting_token":"00ff","user_base64":"/w==","backout_count":2}
{"body":"dead","dead_letter":{"reason":2085,"dest_queue":"X","time":"2030-01-01T01:00:00+01:00","detail":"d"},"retries":1,"earlier_failures":[{"reason":2053}]}
{"body":"bare","put_time":"2020-02-02T02:02:02Z","user":"","put_appl_name":"","properties":{"n":1.50,"t":true}}
JSON
qmbrowse Q --json >first.json
qmput COPY --json <first.json
qmget COPY --all --json | cmp - first.json
same "options" '[3,"R","FAR","",819,{"k":"v=w","é":"\""},"c0ffee00"]' \
  "$(head -1 first.json | jq -c '[.priority,.reply_to,.reply_to_qmgr,.format,.ccsid,.properties,.correl_id[:8]]')"
head -1 first.json | jq -r .body_base64 | base64 -d | cmp - random
same "a header" '["MQRC_UNKNOWN_OBJECT_NAME","2030-01-01T00:00:00.000000Z",1]' \
  "$(jq -c 'select(.dead_letter) | [.dead_letter.reason_name,.dead_letter.time,.retries]' first.json)"
has "numbers keep their spelling" '"properties":{"n":1.50,"t":true}' "$(tail -1 first.json)"
same "--reason" dead "$(qmbrowse Q --reason MQRC_UNKNOWN_OBJECT_NAME --bodies)"
same "--dest" dead "$(qmbrowse Q --dest X --bodies)"
same "--older-than" bare "$(qmbrowse Q --older-than 1d --bodies)"
same "--newer-than" 3 "$(qmbrowse Q --newer-than 1d --count)"
has "the table" "2085 MQRC_UNKNOWN_OBJECT_NAME  X" "$(qmbrowse Q)"
has "--hex" "00000000: 6465 6164" "$(qmbrowse Q --hex --contains dead)"
qmget Q --all >/dev/null
printf '\xef\xbb\xbf{"body":"a"}\r\n \r\n\t{"body":"b","priority":2.0}' | qmput Q --json --priority 4
same "options are defaults" "4 2" "$(field Q QM .priority)"
same "untidy JSON" "a b" "$(drain)"

# Lines that repeat a descriptor's members are not parsed in full, yet each stands alone.
while read -r number rest; do printf '{"id":"%048d"%s\n' "$number" "$rest"; done <<'JSON' | qmput FIFO --json
1 ,"priority":1,"body":"a"}
2 ,"priority":1,"body_base64":"Yg=="}
3 ,"priority":1,"body":"c","priority":2}
4 ,"priority":1,"body":"d"}
5 ,"priority":1,"body":null,"priority":3,"body":"e"}
6 ,"priority":1,"body":"f"}
7 ,"id":"0f","body":"g"}
8 ,"id":"0f","body":"h"}
9 ,"body":"i"}
1 ,"body":"j"}
JSON
same "repeated members" "a11 b12 c23 d14 e35 f16 g00 h00 i09 j01" "$(field FIFO QM '"\(.body)\(.priority)\(.id[47:])"')"

# Selection.
put Q QM red1 blue2 red3 blue4
qmput Q --correl-id 0a --property colour=red --body red5
pick() { qmbrowse Q --bodies "$@" | paste -sd' '; }
same "--contains" "red1 red3 red5" "$(pick --contains red)"
same "--match" "blue2 red3" "$(pick --match '[23]$')"
same "selectors combine" red3 "$(pick --match '[23]$' --contains red)"
same "--correl-id" red5 "$(pick --correl-id 0A)"
same "--property" red5 "$(pick --property colour=red)"
same "--range" "blue2 red3" "$(pick --range 2..3)"
same "an open range" "blue4 red5" "$(pick --range 4..)"
same "-n" red1 "$(pick -n 1)"
same "no ids select nothing" "" "$(pick --id - </dev/null)"
says 1 "no message on Q with id ff00" qmbrowse Q --id ff
same "ids from standard input" "blue2 blue4" \
  "$({ printf '\xef\xbb\xbf\r\n'; qmbrowse Q --contains blue --ids | sed 's/.*/ \U&\r/'; } | qmget Q --id - | paste -sd' ')"
says 1 red1 qmget Q --id "$(qmbrowse Q -n 1 --ids)" --id ff
same "the rest stay" "red3 red5" "$(drain)"

# A dedupe key.
seq 3 | qmput Q --dedupe-key nightly
seq 3 | says 0 "nothing was stored" qmput Q --dedupe-key nightly
seq 4 | says 65 nightly qmput Q --dedupe-key nightly
same "put once" "1 2 3" "$(drain)"

# Forwarding.
qmput IN@FAR --body held --no-forward
same "--no-forward" FAR "$(field FAR QM .transmission.dest_qmgr)"
qmput IN@FAR --body confirmed --confirm 30s
same "--confirm" "held confirmed" "$(bodies IN FAR)"
says 0 "warning" qmput MISSING@FAR --body stalls
says 75 "qmput:" qmput IN@FAR --body behind --confirm 100ms
