#!/usr/bin/env bash
# A restore or a compaction that is killed at any sync, rename or removal leaves the old store or the new one.
# labels: faults
source "$(dirname "$0")/lib.sh"
needs strace
strace -o /dev/null true 2>/dev/null || skip "may not trace processes"
cd "$scratch"
managers QM1
mqsc QM1 <<<"DEFINE QLOCAL(Q)"
put Q QM1 old
qmadmin backup backup -m QM1 2>/dev/null
put Q QM1 new
cp -a "$QM_HOME" start

# kill_everywhere OUTCOMES COMMAND...: the queue's content after the kills must be exactly those outcomes.
kill_everywhere() {
  local calls nth status
  : >outcomes
  for calls in fsync fdatasync '?rename,?renameat,renameat2' '?unlink,unlinkat'; do
    for ((nth = 1; ; nth++)); do
      rm -rf "$QM_HOME"
      cp -a start "$QM_HOME"
      status=0
      (strace -o /dev/null -e "trace=$calls" -e "inject=$calls:signal=KILL:when=$nth" "${@:2}"; exit $?) 2>/dev/null || status=$?
      ((status != 0)) || break
      same "status at $calls $nth" 137 $status
      says 0 "is sound" qmadmin verify -m QM1
      bodies Q QM1 >>outcomes
    done
  done
  same "outcomes of ${*:2}" "$1" "$(sort -u outcomes | paste -sd,)"
}
kill_everywhere "old,old new" qmadmin restore backup --force
kill_everywhere "old new" qmadmin compact -m QM1
