#!/usr/bin/env bash
# What the message commands do differently on a terminal.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
needs script
cd "$scratch"
managers QM
mqsc QM <<<'DEFINE QLOCAL(Q)'
export QM_NAME=QM TERM=xterm
unset NO_COLOR
# on_terminal COMMAND [TYPED]: what the terminal is sent.
on_terminal() { printf '%b' "${2:-}" | script --quiet --command "$1" /dev/null | tr -d '\r'; }

title=$'\e]0;owned\a'
qmput Q --body "$title" --property "k=$title"
for command in "qmbrowse Q" "qmbrowse Q --bodies" "qmbrowse Q --json" "qmbrowse Q --hex" "amqsgbr Q" "amqsbcg Q QM 1" \
  "dmpmqmsg -i Q -f stdout -d A"; do
  shown=$(on_terminal "$command")
  has "$command" owned "$shown"
  lacks "$command" $'\e]' "$shown"
done
has "--raw is exact" "$title" "$(on_terminal "qmbrowse Q --raw")"
has "colour" $'\e[1mID' "$(on_terminal "qmbrowse Q")"
lacks "NO_COLOR" $'\e' "$(NO_COLOR=1 on_terminal "qmbrowse Q")"
lacks "a pipe" $'\e' "$(qmbrowse Q)"
has "qmget" '\x1b]0;owned\x07' "$(on_terminal "qmget Q")"

on_terminal "amqsput Q" 'one\n\ntwo\n' >/dev/null
same "an empty line ends amqsput" one "$(bodies Q QM)"

echo precious >file
has "the question" "Overwrite it?" "$(on_terminal "dmpmqmsg -i Q -f file" 'n\n')"
same "no" precious "$(cat file)"
on_terminal "dmpmqmsg -i Q -f file" 'y\n' >/dev/null
has "yes" "X 6F6E65" "$(cat file)"
