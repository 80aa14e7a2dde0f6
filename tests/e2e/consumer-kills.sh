#!/usr/bin/env bash
# labels: faults
# Readers, workers and responders are killed at random. No message is lost, no two commands have one at once, and
# each request has exactly one reply. SEED and ROUNDS choose another run.
# shellcheck disable=SC2016  # The commands are for another shell.
source "$(dirname "$0")/lib.sh"
needs flock jq
cd "$scratch"
seed=${SEED:-1} rounds=${ROUNDS:-4}
echo "seed $seed"
RANDOM=$seed
managers A B
connect B A
printf 'DEFINE QLOCAL(%s) MAXDEPTH(999999)\n' READ WORK ASK | mqsc B
mqsc A <<<'DEFINE QLOCAL(REPLIES) MAXDEPTH(999999)'
export QM_NAME=B
lines=$((rounds * 1500)) jobs=$((rounds * 12))
seq $lines | qmput READ
seq $jobs | qmput WORK
seq $jobs | qmput ASK --reply-to REPLIES@A --print-ids >requests
mkdir locks

# Each command notes its process, so that it can be killed too. What it prints differs each time.
alone='echo $$ >"command.$PPID"; exec 9>"locks/$QM_MSG_ID"; flock -n 9 || touch overlap; read -r m; sleep .00$(($$ % 9))'
work="$alone"'; echo "$m" >>worked'
answer="$alone"'; printf %s "$m $$"'

read_and_die() {
  local left=$1 line
  while ((left-- > 0)) && read -r line; do echo "$line"; done
  kill -KILL $BASHPID
}

for ((round = 1; round <= rounds; round++)); do
  victims=()
  for reader in 1 2; do
    mkfifo "pipe.$round.$reader"
    # It dies by its own hand, since a kill between its read and its write would lose the line that it has taken.
    count=$((RANDOM % 900 + 1))
    if ((RANDOM % 2)); then
      read_and_die $count <"pipe.$round.$reader" >"read.$round.$reader" &
    else
      head -n $count <"pipe.$round.$reader" >"read.$round.$reader" &
    fi
    qmget READ --follow >"pipe.$round.$reader" &
    victims+=($!)
    qmget WORK --follow --retry-delay 10ms --exec "$work" &
    victims+=($!)
    qmget ASK --follow --retry-delay 10ms --exec "$answer" --reply &
    victims+=($!)
  done
  while ((${#victims[@]} > 0)); do
    sleep "0.0$((RANDOM % 4))$((RANDOM % 10))"
    pick=$((RANDOM % ${#victims[@]}))
    victim=${victims[pick]}
    victims=("${victims[@]:0:pick}" "${victims[@]:pick+1}")
    # Only a command that is still this worker's child.
    command=$(cat "command.$victim" || true)
    if ((RANDOM % 2)) && grep -qs ") . $victim " "/proc/$command/stat"; then kill -KILL "$command" || true; fi
    signals=(KILL KILL TERM)
    kill -"${signals[RANDOM % 3]}" "$victim" || true
  done
  # A reader whose writer died before it opened the pipe would wait for ever.
  for pipe in pipe."$round".*; do : <>"$pipe"; done
  wait
done 2>/dev/null

is_drained() { qmget "$1" --all "${@:2}" 2>/dev/null && [ "$(depth "$1" B)" = 0 ]; }
eventually is_drained WORK --exec "$work"
eventually is_drained ASK --exec "$answer" --reply
qmget READ --all >read.rest
qmchannel run

[ ! -e overlap ] || fail "two commands had one message at once"
same "work done" "$(seq $jobs)" "$(sort -nu worked)"
same "one reply for each request" "$(paste -d' ' requests <(seq $jobs) | sort)" \
  "$(qmget REPLIES A --all --json | jq -r '"\(.correl_id) \(.body | sub(" .*"; ""))"' | sort)"
same "lines lost" "" "$(comm -23 <(seq $lines | sort) <(sort -u read.*) | head -3)"
says 0 "is sound" qmadmin verify
