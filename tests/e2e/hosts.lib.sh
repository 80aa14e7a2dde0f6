# shellcheck shell=bash
# Two hosts, as two QM_HOMEs that share nothing. Source it after lib.sh.

# on HOST COMMAND...
# shellcheck disable=SC2154  # lib.sh sets $scratch.
on() { QM_HOME=$scratch/$1 "${@:2}"; }

# two_hosts: manager A on host a, with a started channel A.B to manager B on host b, which has the queue IN.
two_hosts() {
  on a managers A
  on b managers B
  introduce
  on b mqsc B <<<$'DEFINE CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(0)\nDEFINE QLOCAL(IN) MAXDEPTH(999999999)'
  on a mqsc A <<'MQSC'
DEFINE QLOCAL(B) USAGE(XMITQ) MAXDEPTH(999999999)
DEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME('B') XMITQ(B)
START CHANNEL(A.B)
MQSC
}

introduce() {
  on a qmchannel trust B "$(on b qmchannel key -m B)" -m A
  on b qmchannel trust A "$(on a qmchannel key -m A)" -m B
}

# carry FROM_HOST TO_HOST MANAGER: moves the files that are meant for MANAGER.
carry() {
  mkdir -p "$scratch/$1/spool/$3"
  find "$scratch/$1/spool/$3" -type f -exec mv -t "$scratch/$2/spool/$3" {} +
}

declare -A faults=()
serial=0

# mishandle FROM_HOST TO_HOST MANAGER: carries badly, and notes in $faults what it did.
# shellcheck disable=SC2034  # For the tests.
mishandle() {
  local file target fault size delayed=$scratch/delayed-$3 kinds=(drop repeat delay truncate corrupt carry carry carry)
  mkdir -p "$delayed" "$scratch/$1/spool/$3"
  for file in "$delayed"/* "$scratch/$1/spool/$3"/*; do
    [ -f "$file" ] || continue
    # A new name, in no order, so that nothing depends on how files are named or listed.
    target=$scratch/$2/spool/$3/$RANDOM-$((++serial))
    fault=${kinds[RANDOM % ${#kinds[@]}]}
    faults[$fault-$3]=1
    size=$(stat -c %s "$file")
    case $fault in
      drop) rm "$file" ;;
      repeat) cp "$file" "$target.copy" && cp "$file" "$delayed/$serial" && mv "$file" "$target" ;;
      delay) mv "$file" "$delayed/$serial" ;;
      truncate) mv "$file" "$target" && truncate -s $((RANDOM * size / 32768)) "$target" ;;
      corrupt)
        mv "$file" "$target"
        printf 'damage' | dd of="$target" bs=1 seek=$((RANDOM * size / 32768)) conv=notrunc status=none
        ;;
      carry) mv "$file" "$target" ;;
    esac
  done
}

# exchange: one round trip. Either end may be stalled.
exchange() {
  carry a b B
  on b qmchannel run 2>/dev/null || true
  carry b a A
  on a qmchannel run 2>/dev/null || true
}

# channel MANAGER CHANNEL JQ_FILTER
channel() {
  { qmchannel status -m "$1" --json 2>/dev/null || true; } | jq -r "select(.channel == \"$2\") | $3" | paste -sd' '
}
