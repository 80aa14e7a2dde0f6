#!/usr/bin/env bash
# qmchannel rotate-key loses and repeats nothing, wherever the messages are at the time.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
two_hosts
taken() { on b qmget IN B --all 2>/dev/null | paste -sd' '; }
settle() {
  for _ in 1 2 3; do
    on a qmchannel run --resend || true
    carry a b B
    on b qmchannel run || true
    carry b a A
  done 2>/dev/null
  on a exits 0 qmchannel run
}

for rotated in a:A b:B "a:A b:B"; do
  # One has been delivered and not acknowledged, one lies in each spool, and one is put before the peer is told.
  on a put IN@B A delivered
  carry a b B
  on b qmchannel run
  on a put IN@B A carried
  carry a b B
  on a put IN@B A sealed
  for end in $rotated; do
    old=$(on "${end%:*}" qmchannel key "${end#*:}")
    new=$(on "${end%:*}" qmchannel rotate-key "${end#*:}" 2>"$scratch/said")
    [ "$new" != "$old" ] || fail "the key is the same"
    has "the line for the peer" "qmchannel trust ${end#*:} $new" "$(cat "$scratch/said")"
  done
  on a put IN@B A early 2>/dev/null
  introduce 2>/dev/null
  on a mqsc A <<<'RESET CHANNEL(A.B)'
  settle
  same "after rotating $rotated" "delivered carried sealed early" "$(taken)"
  same "the channel" "RUNNING 0 0" "$(on a channel A A.B '.state, .backlog, .unacknowledged')"
done

# In one home, and in a cluster, the others follow by themselves.
managers FULL1 FULL2 MEMBER
cluster C FULL1 FULL2 MEMBER
mqsc FULL1 <<<'DEFINE QLOCAL(SHARED) CLUSTER(C)'
for name in MEMBER FULL1 FULL2; do
  exits 0 qmchannel rotate-key $name
  put SHARED MEMBER "$name"
done
same "a cluster" "MEMBER FULL1 FULL2" "$(bodies SHARED FULL1)"
exits 0 qmstat --trouble
says 0 "rotate key" qmadmin audit MEMBER
