#!/usr/bin/env bash
# Bad input and failing surroundings get a clear error and the right exit status, and lose nothing.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
shopt -s lastpipe
cd "$scratch"
managers QM
mqsc QM <<'MQSC'
DEFINE QLOCAL(ORDERS) MAXDEPTH(999999)
DEFINE QLOCAL(SMALL) MAXDEPTH(3) MAXMSGL(10)
DEFINE QLOCAL(SHUT) PUT(DISABLED) GET(DISABLED)
MQSC
export QM_NAME=QM
drain() { qmget "$1" --all | paste -sd' '; }

for command in "qmput --body x" qmget qmbrowse; do
  read -ra words <<<"$command"
  says 69 2085 "${words[@]}" ORDRES
  has "a near miss" ORDERS "$output"
  says 69 "$QM_HOME" "${words[@]}" ORDERS NOPE
  says 64 "two queue managers" "${words[@]}" ORDERS QM -m OTHER
done
for selector in --id --correl-id --contains --match --property --older-than --reason --dest -n; do
  says 64 "is empty" qmget ORDERS --all "$selector" ''
done
exits 64 qmget ORDERS --range 1..2
exits 64 qmget ORDERS --match '('
exits 64 qmbrowse ORDERS --range 3..2
exits 64 qmbrowse ORDERS --json --ids
exits 64 qmput ORDERS --priority 10 --body x
exits 64 qmput ORDERS --property novalue --body x
printf '01\nzz\n' | says 65 "line 2" qmget ORDERS --id -
says 75 2051 qmput SHUT --body x
says 75 2016 qmget SHUT

# A put that fails says where to go on, counting the lines that it skipped.
printf '\na\n\nb\nc\n\n\nd\ne\n' | says 75 "stored 3 messages; go on from line 8" qmput SMALL
has "the cure" MAXDEPTH "$output"
same "what fitted" "a b c" "$(drain SMALL)"
seq 4 | says 75 "stored 0 messages" qmput SMALL --atomic
printf 'a\n0123456789\r\n0123456789x\nb\n' | says 65 "stored 2 messages; go on from line 3" qmput SMALL
has "the reason" 2030 "$output"
same "the longest body fits" "a 0123456789" "$(drain SMALL)"
says 65 2030 qmput SMALL </dev/zero
says 65 2030 qmput SMALL --json </dev/zero
says 65 2030 qmput SMALL --file /dev/zero
echo 1 >one
says 74 "stored 1 message; go on from file absent" qmput SMALL --file one absent one
says 74 "Is a directory" qmput SMALL --file .
printf '\xff\xfea\0\n\0' | says 65 UTF-16 qmput SMALL
same "only the one file" 1 "$(depth SMALL QM)"

while IFS='|' read -r problem line; do
  printf '{"body":"ok"}\n\n%b\n' "$line" | says 65 "line 3 of standard input" qmput ORDERS --json
  has "$line" "$problem" "$output"
  has "$line" "stored 1 message; go on from line 3" "$output"
  same "$line" ok "$(drain ORDERS)"
done <<'CASES'
malformed JSON|{"body":"x"
malformed JSON|{"body":"x"} trailing
malformed JSON|{"body":"x"}\0{"body":"y"}
not an object|["x"]
not an object|"x"
no "body"|{"priority":1}
two bodies|{"body":"x","body_base64":"eA=="}
Did you mean "priority"|{"body":"x","priorty":1}
tojson|{"body":{"a":1}}
cannot hold an array|{"body":"x","properties":{"a":[[[[[[1]]]]]]}}
whole number|{"body":"x","priority":1.5}
base64|{"body_base64":"!"}
hex digits|{"body":"x","id":"xyz"}
not a time|{"body":"x","put_time":"yesterday"}
not UTF-8|{"body":"\xff"}
CASES
printf '{"body":"ok"}\n{"body":"x","priority":-5}\n' | says 65 "go on from line 2" qmput ORDERS --json
printf '{"body":"no"}\nbad\n' | exits 65 qmput ORDERS --json --atomic
same "an atomic put stores nothing" ok "$(drain ORDERS)"

# Output that cannot be written leaves the messages on the queue.
put ORDERS QM a b
says 74 "No space left" bash -c 'qmget ORDERS --all >/dev/full'
says 74 "standard output" bash -c 'qmget ORDERS >&-'
exits 74 qmget ORDERS --dir one
mkfifo pipe
says 74 "Broken pipe" bash -c 'exec 3<>pipe 4>pipe 3<&-; qmget ORDERS >&4'
same "nothing was lost" "a b" "$(drain ORDERS)"

# A limit on the size of files stands in for a full disk.
seq 500000 >many
exits 74 bash -c 'ulimit -f 2000; qmput ORDERS <many'
[[ $output =~ stored\ ([0-9]+) ]] || fail "no count in [$output]"
qmget ORDERS --all | cmp - <(head -n "${BASH_REMATCH[1]}" many)

# Stores that cannot be used.
put ORDERS QM kept
store=$(find "$QM_HOME/qmgrs/QM" -name '*.db')
cp "$store" sound
printf '\x7f' | dd of="$store" bs=1 seek=62 conv=notrunc status=none # SQLite's user_version
says 65 "later" qmget ORDERS
says 65 "later" qmput ORDERS --body x
head -c 100000 /dev/zero | tr '\0' x >"$store"
says 74 2101 qmget ORDERS
says 74 2101 qmput ORDERS --body x
head -c 20000 sound >"$store"
says 74 2101 qmbrowse ORDERS
cat sound >"$store"
same "the store was left alone" kept "$(drain ORDERS)"

endmqm QM >/dev/null 2>&1
says 75 2059 qmput ORDERS --body x
says 75 2059 qmget ORDERS
