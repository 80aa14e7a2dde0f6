#!/usr/bin/env bash
# The commands of docs/incident.md, typed on a terminal of 80 by 24, clear up the incident that it describes.
source "$(dirname "$0")/lib.sh"
needs script
export NO_COLOR=1
page=$project/docs/incident.md
"$project/examples/incident.sh"
says 1 "5000 unresolved messages" qmdlq check --all-managers

while read -r command; do
  shown=$(script --quiet --command "stty cols 80 rows 24; $command" /dev/null </dev/null | tr -d '\r')
  same "the lines of [$command] past 80 columns" "" "$(grep -E '^.{81}' <<<"$shown" || true)"
  (($(wc -l <<<"$shown") < 24)) || fail "[$command] overflows the screen"
  echo "$shown" >>"$scratch/shown"
done < <(sed -n 's/^\$ //p' "$page")

# The lines without a time, an id or a user are as the page has them.
same "what the page shows and the terminal did not" "" \
  "$(sed -n '/^```console/,/^```/p' "$page" | grep -E '^(qm[a-z]+:|!| +[0-9]+  [A-Z]+ )' | grep -vxFf "$scratch/shown" || true)"
exits 0 qmstat --trouble
same "the orders" "$(seq -f '{"order": %g}' 3000)" "$(qmget ORDERS.V2 EAST --all)"
