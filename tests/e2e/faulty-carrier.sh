#!/usr/bin/env bash
# labels: faults
# A carrier drops, repeats, reorders, delays, truncates and corrupts packets and acknowledgements, and every
# message still arrives once and in order. SEED chooses the faults.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
RANDOM=${SEED:-1}
two_hosts

round() {
  mishandle a b B
  on b qmchannel run 2>/dev/null
  mishandle b a A
  on a qmchannel run --resend 2>/dev/null
}

seq 100000 >"$scratch/sent"
for first in $(seq 1 2500 100000); do
  seq "$first" $((first + 2499)) | on a qmput IN@B A
  round
  # Each recall closes an epoch while its packets are still about.
  ((RANDOM % 8)) || on a mqsc A <<<'RESET CHANNEL(A.B)'
done
for ((rounds = 0; $(on a depth B A) > 0; rounds++)); do
  ((rounds < 500)) || fail "the channel did not drain"
  round
done
round
same "every fault befell packets and acknowledgements" 12 "${#faults[@]}"
on b qmget IN B --all 2>/dev/null | cmp - "$scratch/sent"
