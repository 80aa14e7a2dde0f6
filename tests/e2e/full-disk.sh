#!/usr/bin/env bash
# labels: faults
# On a file system that is really full, puts fail clearly, and queues can still be browsed and drained.
if [ -z "${IN_PRIVATE_MOUNTS:-}" ] && unshare --map-root-user --mount true 2>/dev/null; then
  IN_PRIVATE_MOUNTS=1 exec unshare --map-root-user --mount bash "$0"
fi
. "$(dirname "$0")/lib.sh"
[ -n "${IN_PRIVATE_MOUNTS:-}" ] || skip "may not make a mount namespace"
cd "$scratch"
mkdir disk
mount -t tmpfs -o size=44m tmpfs disk || skip "may not mount a tmpfs"
trap 'umount --lazy "$scratch/disk"; clean_up' EXIT
export QM_HOME=$scratch/disk/home

# fill: another program takes whatever space is free.
fill() { ! cat /dev/zero >>disk/filler 2>/dev/null; }
lines() { seq -f "%0100g" "$@"; }

managers A B
connect A B
mqsc A <<<$'DEFINE QLOCAL(Q) MAXDEPTH(999999999)\nDEFINE QLOCAL(SINGLES)\nDEFINE QLOCAL(SMALL)'
mqsc B <<<'DEFINE QLOCAL(IN)'
put IN B early
seq 3000 | jq -c '{body: tostring, properties: {n: tostring}}' | qmput SINGLES A --json

lines 450000 >input
says 74 "No space left on device (2192 MQRC_STORAGE_MEDIUM_FULL)" qmput Q A <input
[[ $output =~ stored\ ([1-9][0-9]+)\ messages ]] || fail "no count in [$output]"
stored=${BASH_REMATCH[1]}
has "where to go on" "go on from line $((stored + 1))" "$output"
fill
same "what the put said is true" "$stored" "$(depth Q A)"
fill

# This manager's log has never been long, so it has only its reserve to grow into.
says 0 early qmget IN B
fill

# A refused put must not give up the reserve.
head -c 500000 /dev/zero >large
for queue in Q IN@B; do
  says 74 "2192 MQRC_STORAGE_MEDIUM_FULL" qmput $queue A --file large
  fill
  same "browsing after a put to $queue" "$stored" "$(depth Q A)"
  fill
done
says 69 "No space left" crtmqm C
same "managers" 2 "$(dspmq | wc -l)"
fill

# Small puts take every free page in the store, and still leave room to remove messages.
for ((n = 0; n < 1000; n++)); do qmput SMALL A --body "$(printf %02000d $n)" 2>/dev/null || break; done
says 74 "2192 MQRC_STORAGE_MEDIUM_FULL" qmput SMALL A --body "$(printf %09000d 0)"
same "small puts" $n "$(depth SMALL A)"
fill

qmbrowse Q A --bodies | cmp - <(lines "$stored")
same "a get from the middle" "$(lines 777 777)" "$(qmget Q A --contains "$(lines 777 777)")"
fill
qmget SINGLES A --all --match '[13579]$' | cmp - <(seq 1 2 3000)
fill
qmget SINGLES A --all | cmp - <(seq 2 2 3000)
fill
qmget Q A --all | cmp - <(lines "$stored" | sed 777d)
fill

# The store uses its freed pages again. A channel needs room in the spool, and waits for it.
qmput Q A --file large
rm disk/filler
mqsc A <<<'STOP CHANNEL(A.B)'
qmput IN@B A --body waited --no-forward
fill
says 0 "No space left" runmqsc A <<<'START CHANNEL(A.B)'
says 75 "No space left" qmchannel run --resend
rm disk/filler
qmchannel run --resend
same "the message that waited" waited "$(bodies IN B)"
for name in A B; do says 0 "is sound" qmadmin verify -m $name; done
