#!/usr/bin/env bash
# What a put has read from a pipe and cannot store, it saves, and the command that it prints puts that.
source "$(dirname "$0")/lib.sh"
shopt -s lastpipe
cd "$scratch"
managers QM
export QM_NAME=QM TMPDIR=$scratch
mqsc QM <<<'DEFINE QLOCAL(Q) MAXDEPTH(999999999)
DEFINE QLOCAL(SHUT) PUT(DISABLED)'
narrow() { mqsc QM <<<"DEFINE QLOCAL(TO) MAXDEPTH(${1-3}) MAXMSGL(${2-100}) REPLACE"; }
# mend: makes room, and pastes the command from the last failure, in another folder and environment.
mend() {
  narrow 999999 4194304
  (cd / && env -u QM_HOME -u QM_NAME bash -c "$(grep -A1 'To put it' <<<"$output" | tail -1)" >/dev/null)
}
drain() { qmget TO --all "$@" 2>/dev/null; }

for putter in 'qmput TYPO' 'qmput SHUT' 'amqsput SHUT'; do
  seq 100 | qmput Q
  qmget Q --all 2>/dev/null | $putter >/dev/null 2>&1 && fail "$putter succeeded"
  same "after $putter" 100 "$(qmget Q --all | wc -l)"
done

for putter in 'qmput TO' 'qmput TO --atomic' 'qmput TO --json' 'qmput TO -0' 'amqsput TO'; do
  narrow
  seq 8000 | qmput Q
  read -ra form <<<"$(grep -oE -- '--json|-0' <<<"$putter" || true)"
  output=$({ qmget Q --all "${form[@]}" 2>/dev/null | $putter; } 2>&1) && fail "$putter succeeded"
  mend
  same "after $putter" "$(seq 8000)" "$({ drain; qmget Q --all; } | sort -nu)"
done
for options in '' '-t 2'; do
  narrow
  seq 500 | qmput Q
  dmpmqmsg -q -I Q -f stdout 2>/dev/null | dmpmqmsg -o TYPO -f stdin 2>/dev/null && fail "a load into nothing succeeded"
  # shellcheck disable=SC2086  # They are several words, or none.
  output=$({ dmpmqmsg -q -I Q -f stdout | dmpmqmsg -o TO -f stdin $options; } 2>&1) && fail "the load succeeded"
  mend 2>/dev/null
  same "after dmpmqmsg $options" "$(seq 500)" "$(drain; qmget Q --all)"
done
same "the files are private" 600 "$(stat -c %a "$QM_HOME"/unsent/* | sort -u)"

narrow
printf '\xef\xbb\xbfa\r\n\nb\nc\nd\r\r\n\n%0200d\nlast' 0 | says 75 "go on from line 5" qmput TO --property "a=it's"
mend
same "exactly the rest" "$(printf 'a\nb\nc\nd\r\n%0200d\nlast' 0)" "$(drain --property "a=it's")"

narrow
echo one >one
head -c 300000 /dev/urandom >random
# shellcheck disable=SC2002  # It must be a pipe.
cat random | says 65 2030 qmput TO --file one - one --priority 3
mend
drain --raw | cmp - <(cat one random one)

# More than is kept in memory, and with no room in the home.
narrow 20000 1000
rm -r "$QM_HOME/unsent" && touch "$QM_HOME/unsent"
seq -f %01000.0f 20001 | says 75 "< $scratch/qmput-" qmput TO --atomic
mend
same "a large atomic put" "$(seq -f %01000.0f 20001 | cksum)" "$(drain | cksum)"
rm "$QM_HOME/unsent"

# JSON as jq prints it.
messages() { jq -n "$@" '[range(5) | {body: "a \"}\\\" {\(.)", properties: {n: "\(.)"}}]'; }
for print in 'jq .[]' 'jq .' 'jq -c .' 'jq --tab .[]' 'sed s/$/\r/'; do
  narrow
  messages -c | jq . | $print | says 75 "stored 3 messages" qmput TO --json
  mend
  same "$print" "$(messages -c)" "$(drain --json | jq -sc 'map({body, properties})')"
done
echo '[]' | exits 0 qmput TO --json
messages | head -n -1 | says 65 "ends inside an array" qmput TO --json --atomic
messages | jq .[] | sed '/"2"/s/$/,/' | says 65 "stored 2 messages; go on from line 13" qmput TO --json

narrow 999
drain >/dev/null
exits 0 qmput TO --dedupe-key nightly </dev/null
exits 0 qmput TO --dedupe-key nightly --body real
same "empty input leaves the key unused" real "$(drain)"

managers PARTS
mqsc PARTS <<<'DEFINE QLOCAL(Q) MAXDEPTH(2)'
printf '[{"body":"1"},{"body":"2"},{"body":"3"}]' >"$scratch/array.json"
says 75 "go on from object 3" qmput Q PARTS --json <"$scratch/array.json"
mqsc PARTS <<<'CLEAR QLOCAL(Q)'
echo '[{"body":"1"},' >"$scratch/array.json"
says 65 "stored 1 message; go on from line 2" qmput Q PARTS --json <"$scratch/array.json"

# Half of a group must not be put as a whole one.
mkfifo "$scratch/half"
qmput Q PARTS --group-id 0a <"$scratch/half" 2>"$scratch/said" &
exec 5>"$scratch/half"
seq 2 >&5
sleep 0.5
kill $!
wait $! || true
exec 5>&-
has "half a group" "needs the whole input" "$(<"$scratch/said")"
lacks "half a group" "qmput Q" "$(<"$scratch/said")"
