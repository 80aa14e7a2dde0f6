#!/usr/bin/env bash
# Tables, the live view, the guided reroute and Tab, on a terminal of 80 by 24.
source "$(dirname "$0")/dead-letters.lib.sh"
needs script
export NO_COLOR=1 TERM=xterm
# screen COMMAND [TYPED]: what the terminal is sent.
screen() { printf '%b' "${2:-}" | script --quiet --command "stty cols 80 rows 24; $1" /dev/null | tr -d '\r'; }
fits() { same "the lines of $1 past 80 columns" "" "$(grep -E '^.{81}' <<<"$2" || true)"; }

mqsc QM <<<$'DEFINE QLOCAL(PAYMENTS.INBOUND.SETTLEMENT.V2)\nDEFINE QLOCAL(\'lower\')'
dead 2085 PAYMENTS.INBOUND.SETTLEMENT.V1 "$(printf 'a long body %.0s' {1..20})" second
members='"id":"text:order-1"' dead 2362 OTHER foreign
exits 0 qmdlq retry --contains second --to lower
for command in "qmdlq list" "qmdlq list -A" "qmdlq summary -A" "qmdlq summary -A --brief" "qmbrowse DLQ" "qmadmin audit" "qmdlq jobs" qmstat; do
  shown=$(screen "$command")
  has "$command" DLQ "${shown/DESTINATION/DLQ}"
  fits "$command" "$shown"
done
exits 0 bash -c "$(screen "qmdlq summary --reason 2085" | sed -n '/^  then/,$p' | cut -c12-) --dry-run"
has "a command on several lines" "would retry 1 message" "$output"
has "a pipe" "$(qmdlq list --ids | head -1)" "$(qmdlq list)"
mapfile -t short < <(screen "qmdlq list" | awk 'NR > 1 { print $1 }')
same "a short id" 12 "${#short[0]}"
same "by its short id" "$(qmdlq list --ids -n 1)" "$(qmdlq list --ids --id "${short[0]}")"
same "one that another program numbered" foreign "$(qmget DLQ --id "${short[1]}")"

same "Tab after --dest" PAYMENTS.INBOUND.SETTLEMENT.V1 "$(qmdlq --complete 2 list --dest "" | tail -n +2)"
shown=$(screen "runmqsc QM" "DISPLAY QL(PAY\t\nDISPLAY QLOCAL('lo\t\nEND\n")
has "Tab in runmqsc" "QUEUE(PAYMENTS.INBOUND.SETTLEMENT.V2)" "$shown"
has "Tab in quotes" "QUEUE(lower)" "$shown"

shown=$(screen "qmreroute run DLQ" '1\n3\ny\n')
has "the groups" "1  1 message for PAYMENTS.INBOUND.SETTLEMENT.V1@QM: 2085" "$shown"
has "the likely destination" "3  PAYMENTS.INBOUND.SETTLEMENT.V2  (a name like" "$shown"
same "moved" 1 "$(depth PAYMENTS.INBOUND.SETTLEMENT.V2 QM)"

# More trouble than the screen has lines, with the stalled channels on the last manager.
managers ZED
for i in $(seq 30); do echo "DEFINE QLOCAL(FULL$i) MAXDEPTH(1)"; done | mqsc QM
for i in $(seq 30); do qmput "FULL$i" --body x; done
for i in $(seq 25); do
  echo "DEFINE QLOCAL(X$i) USAGE(XMITQ)"
  echo "DEFINE CHANNEL(TO.X$i) CHLTYPE(SDR) CONNAME(X$i) XMITQ(X$i)"
  echo "START CHANNEL(TO.X$i)"
done | mqsc ZED 2>/dev/null
shown=$(screen "qmstat --watch --interval 1h" q | sed 's/.*\x1b\[J//')
fits "the live view" "$shown"
(($(wc -l <<<"$shown") < 24)) || fail "too many lines in [$shown]"
for i in $(seq 25); do has "the live view" "ZED:TO.X$i" "$shown"; done
has "what it left out" "Left out: " "$shown"
has "the key" "q quits" "$shown"
