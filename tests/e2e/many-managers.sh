#!/usr/bin/env bash
# Among many managers and channels, a command works on those that its change concerns, and misses none of them.
source "$(dirname "$0")/lib.sh"
needs strace

# opened COMMAND...: the managers whose stores it opens.
opened() {
  strace -f -qq -e trace=/^open -o "$scratch/calls" "$@" >/dev/null 2>&1
  sed -n 's|.*/qmgrs/\([^/]*\)/lock".*|\1|p' "$scratch/calls" | sort -u | paste -sd' '
}
# sender MANAGER CHANNEL CONNAME
sender() {
  printf '%s\n' "DEFINE QLOCAL($2) USAGE(XMITQ)" "DEFINE CHANNEL($2) CHLTYPE(SDR) CONNAME('$3') XMITQ($2)" "START CHANNEL($2)"
}
stall() { sender "$@" | mqsc "$1" && put "IN@$2" "$1" "from $1" 2>/dev/null; }
receive_on() { printf '%s\n' "DEFINE CHANNEL($1) CHLTYPE(RCVR)" "DEFINE QREMOTE($1) RQMNAME($2)" 'DEFINE QLOCAL(IN) REPLACE'; }
has_depth() { [ "$(sqlite3 -readonly -cmd '.timeout 5000' "$QM_HOME/qmgrs/$2/store.db" "SELECT depth FROM queue_depths WHERE queue='$1'")" = "$3" ]; }

managers A B C S{1..4}
stall S1 C1 B
stall S2 C2 LATER
stall S3 C3 'localhost(1999)'
stall S4 C4 far.example.com
same "a change that mends nothing" A "$(opened runmqsc A <<<'DEFINE QLOCAL(IN)')"
same "a get" A "$(opened qmbrowse IN A)"
same "a change at a stalled channel's peer" "B S1" "$(receive_on C1 B | opened runmqsc B)"
has_depth IN B 1 || fail "the receiver's definition did not set the channel going"
managers LATER
receive_on C2 LATER | mqsc LATER
has_depth IN LATER 1 || fail "the new manager did not set the channel going"
{ receive_on C3 C && echo 'DEFINE LISTENER(L) TRPTYPE(TCP) PORT(1999)'; } | mqsc C
has_depth IN C 1 || fail "the listener did not set the channel going"
receive_on C4 C | mqsc C
qmchannel map far.example.com C
has_depth IN C 2 || fail "the map entry did not set the channel going"
same "the notes that are left" "" "$(ls "$QM_HOME/qmgrs/.backlog")"

# A put looks at the channels that have messages, and no others.
connect A B
for number in {1..12}; do sender A "X$number" "S$((number % 4 + 1))"; done | mqsc A
put IN@B A first
same "a put among idle channels" "A B" "$(opened qmput IN@B A --body second)"
for number in {1..12}; do receive_on "X$number" "S$((number % 4 + 1))" | mqsc "S$((number % 4 + 1))"; done
for number in {1..12}; do qmput "IN@X$number" A --body held --no-forward; done
put IN@B A third
for number in {1..4}; do has_depth IN "S$number" 3 || fail "a put left behind what was held for S$number"; done

# A follower visits those that change, and needs few open files.
managers M{1..24}
(ulimit -n 64 && exec qmchannel run) || fail "too many open files"
(ulimit -n 64 && exec strace -qq -e trace=/^open -o "$scratch/followed" qmchannel run --follow 2>"$scratch/warnings") &
tracer=$!
follower() { cat "/proc/$tracer/task/$tracer/children"; }
follower_sleeps() { asleep $(($(follower))) 2>/dev/null; }
eventually follower_sleeps
trap 'kill $(follower) || true; clean_up' EXIT
start=$SECONDS
for number in {5..14}; do
  qmput IN@B A --body followed --no-forward
  eventually has_depth IN B "$number"
done
# Each is visited twice at the start, and four are swept each second.
visits=$(grep -c '/M[0-9]*/lock"' "$scratch/followed")
((visits <= 2 * 24 + 4 * (SECONDS - start + 1))) || fail "$visits visits to managers that did not change"
managers NEW
connect NEW B
qmput IN@B NEW --body new --no-forward
eventually has_depth IN B 15
same "its warnings" "" "$(<"$scratch/warnings")"
