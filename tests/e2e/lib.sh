# shellcheck shell=bash
# Sourced by each end-to-end test, which gets a QM_HOME of its own in $scratch. To run one by hand:
#   PATH=$PWD/build/bin:$PATH bash tests/e2e/NAME.sh
set -euo pipefail
# shellcheck disable=SC2034  # For the tests.
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
export QM_HOME=$scratch/home QM_GET_WAIT=0
unset QM_NAME

# Ends the test's background jobs and removes its files.
clean_up() {
  local job
  for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
  wait 2>/dev/null
  chmod -R u+rwX "$scratch" 2>/dev/null || true
  rm -rf "$scratch"
}
trap clean_up EXIT

# Bash ignores the failure of a $(...) among a command's arguments, so this notes it for `require_clean_run`.
# Status 1 means that nothing was found, and 141 that a reader such as head stopped early.
on_error() {
  if ((BASH_SUBSHELL == 0)); then
    echo "FAIL: $1: exit status $3 from: $2" >&2
  elif [[ -p /proc/$BASHPID/fd/1 && ! /proc/$BASHPID/fd/1 -ef /proc/$$/fd/1 && ! " $3" =~ ^(\ (0|1|141))+$ ]]; then
    echo "exit status $3 from: $2" >"$scratch/failed.substitution"
  fi
}
set -E
trap 'on_error "${BASH_SOURCE[0]-}:$LINENO" "$BASH_COMMAND" "${PIPESTATUS[*]}"' ERR

fail() { echo "FAIL: $*" >&2; exit 1; }
skip() { echo "$(basename "$0" .sh): $*" | tee -a "${QMKIT_SKIPS:-/dev/null}"; exit 77; }
# needs PROGRAM...: skips the test unless they are all installed.
needs() { local program; for program; do command -v "$program" >/dev/null || skip "needs $program"; done; }
# needs_other_users: for a test that acts as them. It goes to $scratch, and installs the commands there if
# the build is in a private folder.
needs_other_users() {
  ((EUID == 0)) || skip "needs root, to act as other users"
  chmod 755 "$scratch"
  cd "$scratch"
  setpriv --reuid 61011 --regid 61011 --clear-groups env crtmqm --version >/dev/null 2>&1 && return
  (umask 022 && cmake --install "$(dirname "$(command -v crtmqm)")/.." --prefix "$scratch/installed" >/dev/null)
  PATH=$scratch/installed/bin:$PATH
}

# same WHAT EXPECTED ACTUAL; has WHAT PART TEXT; lacks WHAT PART TEXT
same() { require_clean_run "$1" "$2"; [ "$2" = "$3" ] || fail "$1: expected [$2], got [$3]"; }
has() { require_clean_run "$1" "$2"; [[ $3 == *"$2"* ]] || fail "$1: no [$2] in [$3]"; }
lacks() { require_clean_run "$1" ""; [[ $3 != *"$2"* ]] || fail "$1: unexpected [$2] in [$3]"; }
# require_clean_run WHAT EXPECTED: where no output is expected, a command that crashed must not pass for a silent one.
require_clean_run() {
  [ -s "$scratch/failed.substitution" ] || return 0
  [ -n "$2" ] || fail "$1: $(<"$scratch/failed.substitution")"
  : >"$scratch/failed.substitution"
}

# exits STATUS COMMAND...: leaves what the command wrote, to either stream, in $output.
exits() {
  local got=0 file=$scratch/output.$BASHPID
  "${@:2}" >"$file" 2>&1 || got=$?
  output=$(tr -d '\0' <"$file")
  rm "$file"
  [ "$1" = "$got" ] || fail "exit status of ${*:2}: expected [$1], got [$got] and [$output]"
}
# says STATUS PART COMMAND...: the command exits with STATUS, and writes PART to either stream.
says() { exits "$1" "${@:3}"; has "output of ${*:3}" "$2" "$output"; }
# eventually COMMAND...: waits for it to succeed, for 30 seconds at most.
eventually() {
  local deadline=$((SECONDS + 30))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never true: $*"
    sleep 0.05
  done
}
# asleep PID: the command has begun to wait for a change.
asleep() { ls -l "/proc/$1/fd" >"$scratch/open" && grep -q inotify "$scratch/open"; }

managers() { local name; for name; do crtmqm "$name" >/dev/null 2>&1 || fail "crtmqm $name"; done; }
mqsc() { local out; out=$(runmqsc "$1") || fail "runmqsc $1: $out"; }
put() { printf '%s\n' "${@:3}" | qmput "$1" "$2" || fail "qmput $1 $2"; }
depth() { qmbrowse "$1" "$2" --count; }
bodies() { qmbrowse "$1" "$2" --bodies | paste -sd' '; }
field() { qmbrowse "$1" "$2" --json | jq -r "$3" | paste -sd' '; }

# commits QMGR...: how many each store has had.
commits() { local name; for name; do sqlite3 -readonly "$QM_HOME/qmgrs/$name/store.db" 'SELECT commits FROM counters'; done; }

is_stopped() { [[ $(<"/proc/$1/stat") == *") T "* ]]; }
# stopped_in_transaction PROCESS: stops it if it holds the store of the default manager, which has a queue Q.
stopped_in_transaction() {
  kill -STOP "$1"
  eventually is_stopped "$1"
  QM_LOCK_WAIT=0.2 runmqsc <<<"ALTER QLOCAL(Q) DESCR('free')" >/dev/null 2>&1 || return 0
  kill -CONT "$1"
  return 1
}

# connect FROM TO: a started channel FROM.TO, with a transmission queue named TO.
connect() {
  mqsc "$2" <<<"DEFINE CHANNEL($1.$2) CHLTYPE(RCVR) MRRTY(0)"
  mqsc "$1" <<MQSC
DEFINE QLOCAL($2) USAGE(XMITQ) MAXDEPTH(999999999)
DEFINE CHANNEL($1.$2) CHLTYPE(SDR) CONNAME('$2') XMITQ($2)
START CHANNEL($1.$2)
MQSC
}

# join CLUSTER NAME PORT REPOSITORY REPOSITORY_PORT
join() {
  mqsc "$2" <<MQSC
DEFINE LISTENER(L$3) TRPTYPE(TCP) PORT($3) CONTROL(QMGR) REPLACE
DEFINE CHANNEL(TO.$2) CHLTYPE(CLUSRCVR) TRPTYPE(TCP) CONNAME('localhost($3)') CLUSTER($1)
DEFINE CHANNEL(TO.$4) CHLTYPE(CLUSSDR) TRPTYPE(TCP) CONNAME('localhost($5)') CLUSTER($1)
MQSC
}

# cluster CLUSTER FULL1 FULL2 MEMBER...: two full repositories, on ports 1501 and 1502, and further members.
cluster() {
  local name=$1 port=1503 member
  mqsc "$2" <<<"ALTER QMGR REPOS($name)"
  mqsc "$3" <<<"ALTER QMGR REPOS($name)"
  join "$name" "$2" 1501 "$3" 1502
  join "$name" "$3" 1502 "$2" 1501
  for member in "${@:4}"; do join "$name" "$member" $((port++)) "$2" 1501; done
}
