#!/usr/bin/env bash
# What a join costs: at most one commit on each other member, and on the full repositories no more as the cluster grows.
source "$(dirname "$0")/lib.sh"
needs sqlite3
# cost_of_join NAME PORT: the commits that it takes on the full repositories and on one member.
cost_of_join() {
  local before
  before=$(commits F Z M1)
  join C "$1" "$2" F 1501
  paste <(commits F Z M1) - <<<"$before" | awk '{ print $1 - $2 }' | paste -sd' '
}
managers F Z M{1..8}
cluster C F Z M1
second=$(cost_of_join M2 1602)
same "commits on a member" 1 "${second##* }"
for n in {3..7}; do join C "M$n" "160$n" F 1501; done
same "commits in a larger cluster" "${second% *} 0" "$(cost_of_join M8 1608)"
says 0 "CLUSQMGR(M8)" runmqsc M1 <<<'DISPLAY CLUSQMGR(*)'
