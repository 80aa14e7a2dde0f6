#!/usr/bin/env bash
# Over random topologies, a message ends up where the trace said that it would. SEEDS chooses them.
source "$(dirname "$0")/lib.sh"
needs jq
hosts=(M0 M1 M2 M3 M4)
members=(M0 M1 M2 M3)
names=(Q0 Q1 Q2 Q3)
# pick WORD...: leaves one in $picked. A subshell would not move the seed on.
pick() { shift $((RANDOM % $#)); picked=$1; }
# maybe PERCENT WORD...: adds one of the words to $script, that often.
maybe() { if ((RANDOM % 100 < $1)); then pick "${@:2}"; script+=" $picked"; fi; }

define_queue() {
  case $((RANDOM % 10)) in
    [0-3]) script+="DEFINE QLOCAL($1)"; maybe 30 'CLWLUSEQ(ANY)'; maybe 10 'MAXDEPTH(0)' ;;
    4) pick "${names[@]}"; script+="DEFINE QALIAS($1) TARGET($picked)" ;;
    5) pick "${names[@]}"; script+="DEFINE QREMOTE($1) RNAME($picked)"
      pick "${hosts[@]}" ANY; script+=" RQMNAME($picked)" ;;
    *) return ;;
  esac
  maybe 75 'CLUSTER(C)'
  maybe 60 'DEFBIND(NOTFIXED)'
  maybe 25 'CLWLRANK(1)' 'CLWLPRTY(1)' 'PUT(DISABLED)'
  script+=$'\n'
}

build_topology() {
  local host name
  managers "${hosts[@]}"
  cluster C "${members[@]}"
  pick "${members[@]}"
  local gateway=$picked
  connect M4 "$gateway"
  pick "${members[@]}"
  connect "$picked" M4
  for host in "${hosts[@]}"; do
    script=$'ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE)\n'
    for name in "${names[@]}"; do define_queue "$name"; done
    if [ "$host" = M4 ]; then
      script+="ALTER QMGR DEFXMITQ($gateway)"
    else
      script+="ALTER CHANNEL(TO.$host) CHLTYPE(CLUSRCVR) MRRTY(0) CLWLWGHT($((RANDOM % 99 + 1)))"
      maybe 10 $'\nSUSPEND QMGR CLUSTER(C)'
      maybe 50 $'\nDEFINE QREMOTE(ANY) CLUSTER(C)' $'\nDEFINE QREMOTE(ANY) DEFBIND(NOTFIXED)'
    fi
    mqsc "$host" <<<"$script"
  done
}

# check ADDRESS QMGR
check() {
  local trace foreseen actual id
  trace=$(qmtrace "$1" "$2" --json) || true
  foreseen=$(jq -r 'select(.end and .next) | [.event, .qmgr, .object, .reason] | join(" ")' <<<"$trace")
  if id=$(qmput "$1" "$2" --body x --print-ids 2>"$scratch/errors"); then
    actual=$(qmtrace --id "$id" --json |
      jq -r '[{queued: "delivered", waiting: "stalls"}[.state] // .state, .qmgr, .queue, .reason] | join(" ")')
  else
    actual="refused $2  $(grep -oP -m1 '\(\K\d+(?= MQ)' "$scratch/errors")"
  fi
  seen[${actual%% *}]=1
  # The trace does not count the hops of a loop, and a loop through a cluster queue may be left at any turn.
  [[ $foreseen == *" 282" ]] || same "seed $seed, $1 on $2: $trace" "$foreseen" "$actual"
}

declare -A seen
for seed in ${SEEDS:-1 2 3}; do
  RANDOM=$seed
  QM_HOME=$scratch/$seed
  build_topology
  running=("${hosts[@]}")
  for round in $(seq 24); do
    if ((round == 13)); then
      pick 0 1 2 3
      endmqm "M$picked" >/dev/null 2>&1
      unset "running[$picked]"
    fi
    pick "${names[@]}"
    address=$picked
    if ((RANDOM % 3 == 0)); then pick "${hosts[@]}" ANY; address+=@$picked; fi
    pick "${running[@]}"
    check "$address" "$picked"
  done
done
same "the endings met" "dead_lettered delivered refused stalls" "$(printf '%s\n' "${!seen[@]}" | sort | paste -sd' ')"
