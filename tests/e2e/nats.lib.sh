# shellcheck shell=bash disable=SC2154  # lib.sh sets $scratch.
# NATS servers on loopback, and relays. Source it after hosts.lib.sh.
PATH=$PATH:/usr/sbin
needs qmrelay nats-server
unset NATS_URL
declare -A pid_of
# shellcheck disable=SC2181  # It is the test's own status.
trap '(($? == 0)) || tail -n 20 "$scratch"/*.log >&2 || true; clean_up 2>/dev/null' EXIT

# free_ports COUNT: the first of that many unused ports in a row, below those that clients are given.
free_ports() {
  local first port used
  used=$(cat /proc/net/tcp*)
  while first=$((20000 + RANDOM % 10000)); do
    for ((port = first; port < first + $1; port++)); do
      [[ $used != *$(printf ':%04X ' $port)* ]] || continue 2
    done
    echo $first
    return
  done
}

# configure_server NAME PORT [SETTING]...
configure_server() {
  printf '%s\n' "server_name: $1" "listen: 127.0.0.1:$2" \
    "jetstream { store_dir: \"$scratch/$1\", max_file_store: 4G }" "${@:3}" >"$scratch/$1.conf"
}

start_server() {
  : >"$scratch/$1.log"
  nats-server -c "$scratch/$1.conf" 2>>"$scratch/$1.log" &
  pid_of[$1]=$!
  eventually grep -q 'Server is ready' "$scratch/$1.log"
}

# start_relay HOST [OPTION]...
start_relay() {
  QM_HOME=$scratch/$1 qmrelay --follow "${@:2}" 2>>"$scratch/$1.log" &
  pid_of[$1]=$!
}

# crash NAME, stop NAME: ends a server, or a host's relay. A stop must succeed.
crash() { kill -KILL "${pid_of[$1]}"; wait "${pid_of[$1]}" 2>/dev/null || true; }
stop() { kill -TERM "${pid_of[$1]}"; wait "${pid_of[$1]}"; }

# relay_shows HOST MANAGER TEXT
relay_shows() { [[ $(on "$1" qmchannel status -m "$2" 2>&1 || true) == *"$3"* ]]; }
# holds HOST QUEUE MANAGER DEPTH
holds() { [ "$(on "$1" depth "$2" "$3")" = "$4" ]; }

# nats_request PORT SUBJECT [PRINTF_FORMAT]: publishes to a server that needs no login, and prints the answer.
nats_request() (
  # shellcheck disable=SC2059  # The format is how a test writes bytes.
  printf "${3:-}" >"$scratch/request"
  exec 3<>"/dev/tcp/127.0.0.1/$1"
  {
    printf 'CONNECT {"verbose":false}\r\nSUB answer 1\r\nPUB %s answer %s\r\n' "$2" "$(stat -c %s "$scratch/request")"
    cat "$scratch/request"
    printf '\r\n'
  } >&3
  while read -r -t 3 line <&3; do
    [[ $line != '{'* ]] || { echo "$line"; break; }
  done
)
# stream PORT JQ_FILTER; stream_is_empty PORT
# shellcheck disable=SC2016  # The dollar sign is NATS's.
stream() { nats_request "$1" '$JS.API.STREAM.INFO.QMKIT' | jq -r "$2"; }
stream_is_empty() { [ "$(stream "$1" .state.messages)" = 0 ]; }

# start_link NAME PORT SERVER_PORT BITS_PER_SECOND [OLD NEW]: see slow_link.py. What clients send is in NAME.sent.
start_link() {
  python3 "$project/tests/e2e/slow_link.py" "${@:2}" >"$scratch/$1.sent" 2>"$scratch/$1.log" &
  pid_of[$1]=$!
  eventually grep -qs listening "$scratch/$1.log"
}
