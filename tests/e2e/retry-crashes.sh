#!/usr/bin/env bash
# A retry that is interrupted, or killed at any write, leaves each message in exactly one place.
# labels: faults
source "$(dirname "$0")/dead-letters.lib.sh"
mqsc QM <<<$'DEFINE QLOCAL(A)\nDEFINE QLOCAL(B)'
everywhere() { for queue in DLQ A B; do qmbrowse $queue --bodies; done | sort | paste -sd' '; }

dead 2053 A {100..199}
qmdlq retry --all --rate 5/s 2>"$scratch/told" &
has_begun() { ! has_depth A 0; }
eventually has_begun
kill $!
wait $! && fail "an interrupted retry succeeded"
has "it tells how far it got" "interrupted; retried $(depth A QM) message" "$(<"$scratch/told")"
same interrupted "$(echo {100..199})" "$(everywhere)"
empty A DLQ

needs strace
strace -o /dev/null true || skip "strace cannot trace here"
dead 2053 A a1 a2
dead 2053 MISSING m1
dead 2053 B b1 b2
cp -a "$QM_HOME" "$scratch/before"
for call in pwrite64 fdatasync; do
  for ((nth = 1; ; nth++)); do
    rm -r "$QM_HOME" && cp -a "$scratch/before" "$QM_HOME"
    ended=0
    { strace -o /dev/null -e trace=$call -e inject=$call:signal=KILL:when=$nth qmdlq retry --all; } 2>/dev/null || ended=$?
    same "killed at $call $nth" "a1 a2 b1 b2 m1" "$(everywhere)"
    [ "$ended" = 137 ] || break
  done
  same "the run that was not killed" "3 m1" "$ended $(bodies DLQ QM)"
  ((nth > 1)) || fail "no $call was made"
done
