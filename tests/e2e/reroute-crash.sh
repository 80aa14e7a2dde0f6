#!/usr/bin/env bash
# A reroute to another manager is killed at each of its syncs in turn. Resuming it gives every message once and
# in order, and undoing it loses none; both leave the definitions as they were.
# labels: faults
source "$(dirname "$0")/reroute.lib.sh"
needs sqlite3 strace
strace -o /dev/null true || skip "strace cannot trace here"
managers A B
spare_route A
target B
mqsc A <<<'ALTER QLOCAL(XQ) MAXDEPTH(2)'
put SRC A m1 other m2 m3
before=$(borrowed A)
cp -a "$QM_HOME" "$scratch/start"
command=(qmreroute run SRC -m A --contains m --to DST@B "${via[@]}" --yes)
start_again() { rm -rf "$QM_HOME" && cp -a "$1" "$QM_HOME"; }
# stage: the count of each store's commits, and how many files the spool has.
stage() {
  commits A B
  find "$QM_HOME/spool" -type f | wc -l
}

kills=0
for call in fdatasync fsync '?rename,?renameat,renameat2'; do
  last=
  for ((n = 1; ; n++)); do
    start_again "$scratch/start"
    { strace -o /dev/null -e "trace=$call" -e "inject=$call:signal=KILL:when=$n" "${command[@]}" && break; } 2>/dev/null
    # A checkpoint has several syncs, and a kill at most of them leaves the same files as the one before.
    state=$(stage)
    [ "$state" != "$last" ] || continue
    last=$state
    kills=$((kills + 1))
    rm -rf "$scratch/killed" && cp -a "$QM_HOME" "$scratch/killed"

    case $(job A .state) in
      "") exits 0 "${command[@]}" ;;
      interrupted | done) exits 0 qmreroute resume 1 -m A ;;
      *) fail "after a kill at $call $n, the job is $(job A .state)" ;;
    esac
    same "resumed after $call $n" "m1 m2 m3|other|0|$before" "$(bodies DST B)|$(bodies SRC A)|$(depth XQ A)|$(borrowed A)"

    start_again "$scratch/killed"
    qmreroute undo 1 -m A >/dev/null 2>&1 || true
    same "undone after $call $n" "m1 m2 m3|0|$before" \
      "$({ qmbrowse DST B --bodies; qmbrowse SRC A --bodies --contains m; } | paste -sd' ')|$(depth XQ A)|$(borrowed A)"
  done
done
((kills >= 12)) || fail "only $kills kills were tried"
