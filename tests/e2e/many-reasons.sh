#!/usr/bin/env bash
# Dead letters that each have a reason and a missing queue of their own: the summary, a dry run and a retry.
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<<$'DEFINE QLOCAL(MISSING.1500)\nDEFINE QLOCAL(ORDERS)'
exits 0 qmredirect create MISSING.1600 ORDERS
dead 2085 ORDRES slip
seq 2000 | awk '{ printf "{\"body\":\"m%d\",\"dead_letter\":{\"reason\":%d,\"dest_queue\":\"MISSING.%d\",\"dest_qmgr\":\"QM\"}}\n", $1, 70000 + $1, $1 }' |
  qmput DLQ --json
dead 2053 ORDERS full1 full2
dead 70001 ELSEWHERE known

summary=$(qmdlq summary --json)
same "every message is counted" 2004 "$(jq -s 'map(.count) | add' <<<"$summary")"
same "groups" 1002 "$(wc -l <<<"$summary")"
same "further reasons share a group" "1002 null other reasons qmdlq list -m QM" \
  "$(head -1 <<<"$summary" | jq -r '"\(.count) \(.reason) \(.reason_name) \(.command)"')"
same "one of IBM's keeps its own" 2 "$(jq 'select(.reason == 2053).count' <<<"$summary")"
has "the last group has its cure" "DEFINE QLOCAL(MISSING.999)" "$(jq -r 'select(.reason == 70999).cure' <<<"$summary")"
says 0 "1002 messages  other reasons" qmdlq summary

says 0 "would retry 4 messages" qmdlq retry --all --dry-run
says 3 "Did you mean ORDERS?" qmdlq retry --all
same "those that exist are found among the rest" "m1500, m1600 full1 full2" "$(bodies MISSING.1500 QM), $(bodies ORDERS QM)"
same "each of the others notes its own refusal" 2000 "$(qmdlq list --json |
  jq -s 'map(select(.last_refusal.detail == "queue \(.dead_letter.dest_queue) does not exist on QM")) | length')"
