#!/usr/bin/env bash
# dmpmqmsg: unload, load, copy and move, its selection flags, and what a failure leaves.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM FAR
mqsc QM <<'MQSC'
DEFINE QLOCAL(A) MAXDEPTH(99999)
DEFINE QLOCAL(B) MAXDEPTH(99999)
DEFINE QLOCAL(SMALL) MAXDEPTH(3)
DEFINE QLOCAL(DLQ) MSGDLVSQ(FIFO)
MQSC
mqsc FAR <<<'DEFINE QLOCAL(IN)'
connect QM FAR
export QM_NAME=QM
dump() { dmpmqmsg -q "$@"; }
drain() { qmget "$1" --all | paste -sd' '; }
content() { grep -v '^\*' "$@"; }

# A dump in IBM's layout: a big-endian MQDLH, then a little-endian MQXQH, then a version 1 descriptor.
sample=$project/tests/data/dead-letters.dump
says 0 "Written - Files:0  Messages:3  Bytes:625" dmpmqmsg -m QM -o DLQ -f "$sample"
same "bodies without headers" "order 1001 order 1002 plain" "$(bodies DLQ QM)"
same "the MQDLH" "2053 ORDERS PROD1 2024-01-31T09:31:00.500000Z" \
  "$(field DLQ QM '.dead_letter // empty | .reason, .dest_queue, .dest_qmgr, .time')"
same "the MQXQH" "IN FAR" "$(field DLQ QM '.transmission // empty | .dest_queue, .dest_qmgr')"
dump -i DLQ -f again
diff <(content "$sample") <(content again)
same "a dump is private" 600 "$(stat -c %a again)"
qmbrowse DLQ --json | qmput A --json
dump -I A -f stdout -r 1 | content | diff - <(dump -f "$sample" -f stdout -r 1 | content)
qmget A --all >/dev/null
amqsbcg DLQ QM | dump -f stdin -f stdout -r '#2' | content | diff - <(dump -f "$sample" -f stdout -r 1..2 | content)
sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$sample" | dump -f stdin -f stdout | content | diff - <(content "$sample")
dump -i DLQ -o A -h
same "-h" "null null null" "$(field A QM '.dead_letter // .transmission')"
qmget A --all >/dev/null
dump -f "$sample" -o FAR -r 2 --no-forward
same "--no-forward" 1 "$(depth FAR QM)"
same "a loaded MQXQH is obeyed" "order 1002" "$(qmget IN FAR)"

# Unloading and loading changes nothing but the hundredths of times.
head -c 3000 /dev/urandom >random
qmput A --file random --priority 7 --correl-id 0a --reply-to R --property 'k=<v>' --property '9 odd=x'
qmput A --body '' --body $'two\nlines "~"\n'
qmput A --json <<<'{"body":"d","dead_letter":{"reason":2085,"detail":"why"},"retries":2,"earlier_failures":[{"reason":1}]}'
whole() { qmbrowse "$1" --json | jq -c '.put_time |= .[:22]'; }
whole A >before
for style in w25 A t acw10i; do
  dump -I A -F file -d $style
  same "-I removes" 0 "$(depth A QM)"
  dump -f file -o A
  whole A | diff - before
done
says 65 "file exists" dump -I A -f file
dump -i A -f file -a a
dump -f file -o B
same "-a appends" 8 "$(depth B QM)"
dump -I B -f /dev/null
dump -I A -p
same "purged" "0 0" "$(depth A QM) $(depth B QM)"

qmput A --body brief --expiry 1h
dump -I A -F file
grep -qE '^A EXP 3[56][0-9]{3}$' file || fail "expiry is not in tenths: $(grep EXP file)"
dump -f file -o A
dump -f file -o A --no-expiry
same "--no-expiry" "string null" "$(field A QM '.expires | type')"
dump -f file -o B -C d
dump -f file -o B -C n
same "-C" '"dmpmqmsg" ""' "$(field B QM '.put_appl_name | tojson')"
qmget B --all >/dev/null
dump -I A -F file -P 500 -r 1
has "-P" $'A CCS 500\nA FMT MQSTR' "$(cat file)"
has "-P" 'X 8299898586' "$(cat file)"
qmget A >/dev/null

# Selection, the same from a queue and from a file.
put A QM red1 blue2 red3
qmput A --body blue4 --correl-id "$(printf '%-24s' key | od -An -v -tx1 | tr -d ' \n')"
printf '\x99\x85\x84' | qmput A --file - --ccsid 500 --msg-id 0b
qmput A --json <<<'{"body":"old","put_time":"2020-01-01T00:00:00Z"}'
dump -i A -F all
while IFS='|' read -r expected options; do
  read -ra words <<<"$options"
  for source in -iA -fall; do
    dump "$source" -oB "${words[@]}"
    same "$source $options" "$expected" "$(qmget B --all --convert | paste -sd' ')"
  done
done <<'CASES'
blue2|-r 2
blue2 red3|-r 2..3
red3 blue4|-r 3#2
red1 blue2|-r #2
red1 red3|-s red
red3|-s red -S 1
red3|-s red -r 2..9
red|-e red
blue2|-x 32 -X 34 -E red
blue4|-g ckey
red|-g xm0b
old|-T 1:00:00
red1|-T ,5 -s 1
CASES
ids=$(qmbrowse A --contains red --ids)
says 0 "Written - Files:0  Messages:2  Bytes:8" dmpmqmsg -I A -o B -s red
same "a move keeps ids" "$ids" "$(qmbrowse B --ids)"
dump -I A -f 'part%N' -r 1..2
same "one file each" "part00001 part00002" "$(echo part*)"
dump -f 'part%N' -o B -D 1
dump -I A -o B -s old -D r -w 0.05
same "moved and loaded" "red1 red3 blue2 blue4 old 1" "$(bodies B QM) $(depth A QM)"
says 0 "Biggest  Message : 5 bytes" dmpmqmsg -i B -ds
dump -I A -p
dump -I B -o IN@FAR
same "to another manager" 5 "$(depth IN FAR)"

# Failures.
seq 5 | qmput A
dump -i A -F five
{ cat five; printf 'A PRI 1\nX 3\n'; } >broken
says 65 "line $(wc -l <broken) of broken" dump -f broken -o B
has "a failed load" "nothing was loaded" "$output"
says 5 "nothing was loaded" dump -f five -o SMALL
same "nothing was loaded" "0 0" "$(depth B QM) $(depth SMALL QM)"
says 65 "loaded 5 messages" dump -f broken -o B -t 2
same "-t" "1 2 3 4 5" "$(drain B)"
says 5 "moved 3 messages" dump -I A -o SMALL
same "each is in one place" "1 2 3 / 4 5" "$(drain SMALL) / $(bodies A QM)"
says 65 "not a message dump" dump -f random -o B
tr '\n' '\r' <five | says 65 "carriage returns" dump -f stdin -o B
says 37 2085 dump -i NOPE -F five
says 64 "both the input and the output" dump -f five -F five
same "the file was left alone" 5 "$(grep -c '^X' five)"
says 64 "discard" dump -I A
exits 64 dump -i A -p
exits 64 dump -i A -o B -f five
says 144 "No space left" dump -I A -f /dev/full
head -c 3000000 /dev/zero | qmput A --file -
says 144 "cannot write" bash -c 'ulimit -f 5000; dmpmqmsg -I A -F cut -t 2'
dump -f cut -o B
same "the file holds whole messages only, and the rest stay" "4 5 1" "$(drain B) $(depth A QM)"

# Text that is too long for IBM's fields comes back whole, unless the field has been edited.
mqsc QM <<<'DEFINE QLOCAL(WIDE)'
long=topic://orders/$(printf 'europe/%.0s' {1..9})
jq -nc --arg long "$long" '{body: "x", user: "annabel.williams", reply_to: $long, dead_letter: {reason: 2051, dest_queue: $long}}' |
  qmput WIDE QM --json
dump -I WIDE -f wide
texts() { qmget WIDE QM --json | jq -r '"\(.user) \(.reply_to) \(.dead_letter.dest_queue)"'; }
dump -o WIDE -f wide
same "long texts" "annabel.williams $long $long" "$(texts)"
sed 's/^A USR .*/A USR bob/' wide | dump -o WIDE -f stdin
same "an edited one" "bob $long $long" "$(texts)"
